# WGCNA 1.72-1: consensus modules of the simulated cohorts, and draws of R's sampler. Run in this folder.
suppressMessages(library(WGCNA))
first <- as.matrix(read.delim("simulated.tsv.gz"))
second <- as.matrix(read.delim("simulated_test.tsv.gz"))
gapped <- first
gapped[(row(gapped) * col(gapped) + row(gapped)^2 + 3 * col(gapped)) %% 17 == 0] <- NA
gapped[3, 211:240] <- NA

consensus <- function(cohorts, ...) {
  sets <- lapply(cohorts, function(x) list(data = x))
  blockwiseConsensusModules(sets, numericLabels = TRUE, useDiskCache = FALSE, verbose = 0, ...)$colors
}
labels <- data.frame(
  two = consensus(list(first, second), power = 4),
  three = consensus(list(second, first[1:30, ], first[31:220, ]), power = 3, minModuleSize = 10),
  signed = consensus(list(first, second), power = 8, networkType = "signed", mergeCutHeight = 0.3),
  bicor = consensus(list(first[1:110, ], first[111:220, ]), power = 3, corType = "bicor", deepSplit = 4),
  gaps = consensus(list(gapped, second), power = 3)
)
write.table(labels, "consensus.tsv", sep = "\t", quote = FALSE, row.names = FALSE)

draws <- sapply(c("20", "65537", "10000000", "10000001", "1249975000"), function(population) {
  set.seed(54321)
  tail(sample(as.numeric(population), min(as.numeric(population), 19999)), 5)
})
write.table(draws, "draws.tsv", sep = "\t", quote = FALSE, row.names = FALSE)
