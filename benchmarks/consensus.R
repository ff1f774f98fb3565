# Usage: consensus.R GENES POWER VALUES... Each file holds doubles, sample after sample.
suppressMessages(library(WGCNA))
arguments <- commandArgs(trailingOnly = TRUE)
genes <- as.integer(arguments[1])
cohorts <- lapply(arguments[-(1:2)], function(file) {
  list(data = matrix(readBin(file, "double", file.size(file) / 8), ncol = genes, byrow = TRUE))
})
enableWGCNAThreads(2)

seconds <- system.time(
  modules <- blockwiseConsensusModules(
    cohorts, power = as.numeric(arguments[2]), maxBlockSize = genes, numericLabels = TRUE,
    useDiskCache = FALSE, verbose = 0
  )
)[["elapsed"]]
cat("\n", modules$colors, seconds, "\n")
