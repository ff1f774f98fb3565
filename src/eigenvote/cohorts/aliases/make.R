# Write hgnc.tsv.xz: the former symbols and aliases that stand for one human gene only.
# The names are HGNC's (genenames.org, CC0) of 16 November 2024, as HGNChelper 0.8.15 carries them.
data("hgnc.table", package = "HGNChelper")
pairs <- unique(data.frame(alias = toupper(hgnc.table$Symbol), symbol = toupper(hgnc.table$Approved.Symbol)))
pairs <- pairs[!pairs$alias %in% pairs$symbol & grepl("^[A-Z][A-Z0-9._@-]+$", pairs$alias), ]
# Whole families were renamed by a longer stem, so SEPT2 is SEPTIN2, whatever else was once called so.
stem <- sub("[0-9]+$", "", pairs$alias)
number <- substring(pairs$alias, nchar(stem) + 1)
renamed <- nzchar(number) & nchar(stem) > 3 & startsWith(pairs$symbol, stem) &
  sub("^[A-Z]+", "", pairs$symbol) == number
pairs <- pairs[renamed | !pairs$alias %in% pairs$alias[renamed], ]
pairs <- pairs[!pairs$alias %in% pairs$alias[duplicated(pairs$alias)], ]
pairs <- pairs[order(pairs$symbol, pairs$alias, method = "radix"), ]
write.table(pairs, xzfile("hgnc.tsv.xz", compression = 6), sep = "\t", quote = FALSE, row.names = FALSE)
