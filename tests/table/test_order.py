"""Labels that have an order."""

import pandas as pd
import pytest

from explorer.table import read_table


def read(*columns, **options):
    frame = pd.DataFrame({f"q{index}": cells for index, cells in enumerate(columns)}).assign(y="x")
    return read_table(frame.to_csv(index=False).encode(), header_row=1, **options)


def order_of(table):
    labels, form = table.frame["q0"].cat, table.formats["q0"]
    assert (form.labels, form.ordered) == (tuple(labels.categories), labels.ordered)
    return list(form.labels) if form.ordered else None


@pytest.mark.parametrize(
    "order",
    [
        "Low|Medium|High|Very_High",
        "Very dissatisfied|Somewhat dissatisfied|Neither satisfied nor dissatisfied|Satisfied",
        "1 - Poor|2 - Fair|3 - Good|5 - Excellent",
        "Not at all likely|Slightly likely|Very likely",
        "never|rarely|sometimes|often|always",
        "XS|S|M|L|XL",
        "不满意|一般|满意|非常满意",
        "Under 18|18-24|25 to 34 years|65+",
        "<$5,000|$5,000 - $9,999|$10k-$50k|$100,000 or more",
        "0|1|2|10|11+",
        "(-inf, 2.5]|(2.5, 10.0]|(10.0, 100.0]",
        "5万以下|5-10万|10万以上",
        "Jan|Feb|Apr|Dec",
        "Monday|Friday|Sunday",
    ],
)
def test_recognised_orders(order):
    labels = order.split("|")
    table = read(labels[::-1])
    assert order_of(table) == labels
    assert table.frame["q0"].tolist() == labels[::-1]
    assert [(notice.column, notice.control) for notice in table.notices] == [("q0", "order")]


@pytest.mark.parametrize(
    "labels",
    [
        "Leeds|York|Hull",
        "Low|High",
        "Low|Medium|High|Don't know",
        "Medium|Moderate|High",
        "May|June|Alice",
        "1-5|3-8|9-12",
        "3-1|2-0|1-4",
        "01|02|03",
        "1-6 months|7-12 months|13-15 years",
        "hot|mild|cool",
    ],
)
def test_labels_without_one_sure_order(labels):
    assert order_of(read(labels.split("|"))) is None


LEVELS = ["High", "Low", "Medium"]


@pytest.mark.parametrize(
    ("order", "expected", "n_notices"),
    [
        (False, None, 0),
        ({"q0": False}, None, 0),
        ({"q0": ["high", "medium", "absent", "low"]}, ["High", "Medium", "absent", "Low"], 0),
        ({"q0": ["Medium", "Low"]}, ["Medium", "Low", "High"], 1),
    ],
)
def test_an_order_can_be_given_or_switched_off(order, expected, n_notices):
    table = read(LEVELS, order=order)
    assert (order_of(table), len(table.notices)) == (expected, n_notices)


def test_a_second_file_follows_training():
    second = read(["Extreme", "High", "Low"], formats=read(LEVELS).formats)
    assert order_of(second) == ["Low", "Medium", "High", "Extreme"]
    assert order_of(read(LEVELS, formats=read(LEVELS, order=False).formats)) is None


def test_a_surveys_many_scales_share_one_notice():
    assert [(notice.column, notice.control) for notice in read(*[LEVELS] * 9).notices] == [(None, "order")]
