// Prints Weka's results on an ARFF file as JSON. The class is the last attribute. Called by record.py.

import java.io.FileReader;
import java.util.*;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import weka.attributeSelection.*;
import weka.classifiers.Classifier;
import weka.classifiers.trees.*;
import weka.classifiers.trees.j48.C45Split;
import weka.core.*;
import weka.filters.Filter;
import weka.filters.supervised.attribute.Discretize;

public class WekaAnswers {
    public static void main(String[] args) throws Exception {
        Instances data = new Instances(new FileReader(args[0]));
        data.setClassIndex(data.numAttributes() - 1);
        Map<String, Object> answers = new HashMap<>();
        answers.put("version", '"' + Version.VERSION + '"');
        answers.put("class_counts", Arrays.toString(data.attributeStats(data.classIndex()).nominalCounts));
        answers.put("root", rootScores(data));
        answers.put("j48_root_candidates", rootCandidates(data));
        answers.put("mdl_cut_points", mdlCuts(data));
        answers.put("id3", new Id3().getCapabilities().test(data) ? id3(data) : null);
        answers.put("j48", j48(data, args[1]));
        answers.put("j48_unpruned", j48(data, args[2]));
        System.out.println(json(answers));
    }

    /** Only nominal attributes with nothing missing: Weka would bin or fill in the others first. */
    static Map<String, Object> rootScores(Instances data) throws Exception {
        InfoGainAttributeEval gain = new InfoGainAttributeEval();
        GainRatioAttributeEval ratio = new GainRatioAttributeEval();
        gain.buildEvaluator(data);
        ratio.buildEvaluator(data);
        Map<String, Object> scores = new HashMap<>();
        for (int i = 0; i < data.classIndex(); i++) {
            AttributeStats stats = data.attributeStats(i);
            if (data.attribute(i).isNumeric() || stats.missingCount > 0) continue;
            double[] counts = Arrays.stream(stats.nominalCounts).asDoubleStream().toArray();
            scores.put(data.attribute(i).name(), Map.of(
                "gain", gain.evaluateAttribute(i),
                "split_info", ContingencyTables.entropy(counts),
                "gain_ratio", ratio.evaluateAttribute(i)));
        }
        return scores;
    }

    static Map<String, Object> rootCandidates(Instances data) throws Exception {
        Map<String, Object> candidates = new HashMap<>();
        for (int i = 0; i < data.classIndex(); i++) {
            C45Split split = new C45Split(i, 2, data.sumOfWeights());
            split.buildClassifier(new Instances(data)); // a copy, because it sorts the rows
            Object scores = Map.of("gain", split.infoGain(), "gain_ratio", split.gainRatio());
            candidates.put(data.attribute(i).name(), split.checkModel() ? scores : null);
        }
        return candidates;
    }

    static Map<String, Object> mdlCuts(Instances data) throws Exception {
        Discretize filter = new Discretize();
        filter.setInputFormat(data);
        Filter.useFilter(data, filter);
        Map<String, Object> cuts = new HashMap<>();
        for (int i = 0; i < data.classIndex(); i++) {
            if (data.attribute(i).isNominal()) continue;
            double[] points = filter.getCutPoints(i);
            cuts.put(data.attribute(i).name(), points == null ? "[]" : Arrays.toString(points));
        }
        return cuts;
    }

    static Map<String, Object> id3(Instances data) throws Exception {
        Id3 tree = new Id3();
        tree.buildClassifier(data);
        // Id3 does not count its leaves, but prints a colon before the label of each.
        long leaves = tree.toString().chars().filter(character -> character == ':').count();
        return Map.of("leaves", leaves, "probabilities", probabilities(tree, data));
    }

    static Map<String, Object> j48(Instances data, String options) throws Exception {
        J48 tree = new J48();
        tree.setOptions(Utils.splitOptions(options));
        tree.buildClassifier(data);
        // The printed tree rounds its thresholds; the generated source does not.
        List<String> nodes = Pattern.compile("<= ([-0-9.E]+)").matcher(tree.toSource("Tree")).results()
            .map(match -> json(Map.of("threshold", match.group(1)))).toList();
        return Map.of("leaves", (int) tree.measureNumLeaves(), "nodes", nodes,
            "probabilities", probabilities(tree, data));
    }

    static List<String> probabilities(Classifier tree, Instances data) throws Exception {
        List<String> rows = new ArrayList<>();
        for (int i = 0; i < data.numInstances(); i++) {
            rows.add(Arrays.toString(tree.distributionForInstance(data.instance(i))));
        }
        return rows;
    }

    /** Anything but a map already prints as JSON here. */
    static String json(Object value) {
        if (!(value instanceof Map<?, ?> map)) return String.valueOf(value);
        return map.entrySet().stream().map(entry -> "\"" + entry.getKey() + "\":" + json(entry.getValue()))
            .collect(Collectors.joining(",", "{", "}"));
    }
}
