# Prints rpart's version, the number of leaves and each row's prediction, a line each. Called by record.py.
# Arguments: a CSV file with the target last, the R class of each column, minsplit, minbucket and cp.
library(rpart)

args <- commandArgs(trailingOnly = TRUE)
table <- read.csv(args[1], colClasses = strsplit(args[2], ",")[[1]], na.strings = "")
names(table)[ncol(table)] <- ".target"
limits <- as.numeric(args[3:5])
tree <- rpart(.target ~ ., table, minsplit = limits[1], minbucket = limits[2], cp = limits[3], xval = 0)
predictions <- predict(tree, table, type = if (is.factor(table$.target)) "class" else "vector")
writeLines(c(format(packageVersion("rpart")), sum(tree$frame$var == "<leaf>"), as.character(predictions)))
