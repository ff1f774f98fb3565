# Every classifier that a study can name, a line each. This is data, as the Snakefile reads it too.
#   fit: a function of this folder, which takes the Examples, the `options`, and the study's `settings` as keywords
#   reads: `genes`, `eigengenes`, or the `fields` under a study's `clinical`, which alone asks for it
#   holds_samples: its record holds training samples' values, so it is saved only where the study names it
# The network has no `fit`, as each protocol has its own.
bayesian_network: {reads: eigengenes, description: a Bayesian network of the modules}
svm_radial: {fit: svm.fit_svm, options: {kernel: radial}, reads: eigengenes, holds_samples: true, description: a support vector machine with a radial kernel on the eigengenes}
svm_linear: {fit: svm.fit_svm, options: {kernel: linear}, reads: eigengenes, holds_samples: true, description: a support vector machine with a linear kernel on the eigengenes}
svm_polynomial: {fit: svm.fit_svm, options: {kernel: polynomial}, reads: eigengenes, holds_samples: true, description: a support vector machine with a cubic kernel on the eigengenes}
logistic: {fit: logistic.fit_logistic, reads: eigengenes, description: logistic regression on the eigengenes}
decision_tree: {fit: tree.fit_tree, settings: [seed], reads: eigengenes, description: a decision tree on the eigengenes}
svm_top33: {fit: svm.fit_svm, options: {kernel: radial, top_genes: 33}, reads: genes, holds_samples: true, description: a radial support vector machine on the 33 most significant genes}
svm_top600: {fit: svm.fit_svm, options: {kernel: radial, top_genes: 600}, reads: genes, holds_samples: true, description: a radial support vector machine on the 600 most significant genes}
gene_score: {fit: logistic.fit_gene_score, reads: genes, description: "a signed sum of the 50 most significant genes, as the baseline"}
markers: {fit: markers.fit_markers, settings: [seed], reads: genes, description: a ridge regression on the 300 best genes of each class}
tnc: {fit: tnc.fit_tnc, settings: [seed, tnc], reads: genes, description: a transcriptional network classifier (Chang and Ramoni 2009)}
pam: {fit: pam.fit_pam, settings: [seed], reads: genes, description: nearest shrunken centroids}
pca_lda: {fit: pca_lda.fit_pca_lda, settings: [seed], reads: genes, description: linear discriminant analysis on principal components of genes}
weighted_voting: {fit: weighted_voting.fit_weighted_voting, settings: [seed], reads: genes, description: weighted voting of genes}
clinical_only: {reads: fields, description: a regression on the clinical fields}
with_clinical: {reads: fields, description: a regression on the clinical fields and the network's score}
