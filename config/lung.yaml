# The lung study of Chang and Ramoni 2009: adenocarcinoma against squamous cell carcinoma, learned from
# GSE3141 and tested on seven other series.
#
# This study has been run on simulated stand-ins only. "Confirmed" below means found in public scripts that
# read the series; GEO's own headers were not seen. A wrong field or pattern stops the run with the fields and
# values that the series has, and a wrong platform with its platforms.
#
# The paper tests on 232 adenocarcinomas and 190 squamous tumours without naming them, so these need not be
# the same 422. A test sample of any other histology is predicted but not scored.
name: lung
positive: squamous
classifiers: [tnc, pca_lda, pam, weighted_voting]

# Confirmed: GPL570 (the paper says HG-U133A), and `Cell type: A` or `S` among the characteristics.
train:
  expression: GSE3141
  annotation: GPL570
  label: {field: characteristics_ch1, pattern: 'Cell type:\s*([AS])\b'}
  classes: {adenocarcinoma: A, squamous: S}

tests:
  # Confirmed: GPL96, and that the source tells adenocarcinoma from normal lung.
  GSE10072:
    expression: GSE10072
    filter:
      source_name_ch1: {pattern: '(?i)adenocarcinoma'}
    label: {field: source_name_ch1, pattern: &histology '(?i)\b(adenocarcinoma|squamous)'}

  # Confirmed: GPL96, and that tumours have titles like `1T: ...`.
  # 19T is a large-cell carcinoma, and is left out. Not confirmed: that all the others are adenocarcinomas.
  GSE7670:
    expression: GSE7670
    filter:
      title: {pattern: '^(?!19T:)\d+T:'}
    label: {field: title, pattern: '^\d+(T):'}
    classes: {adenocarcinoma: T}

  # Confirmed: a single platform, and the field. Not confirmed: which platform, and the field's values.
  GSE12667:
    expression: GSE12667
    label: {field: Pathology, pattern: *histology}

  # Confirmed: these are cell lines, of small cell and non-small cell cancers.
  # Not confirmed: the platform, the field and its values.
  GSE4824:
    expression: GSE4824
    platform: GPL96
    label: {field: characteristics_ch1, pattern: *histology}

  # Confirmed: GPL570, and `Primary Site:` and `Histology:` in the description.
  # Not confirmed: how the histologies are spelt.
  GSE2109:
    expression: GSE2109
    filter:
      description: {pattern: '(?i)Primary Site:[^;]*(?:lung|bronchus)'}
    label: {field: description, pattern: '(?i)Histology:[^;]*?\b(adenocarcinoma|squamous)'}

  # Confirmed: GPL96, and that all 130 samples are squamous, with titles `LS-...`.
  # Two samples are of one patient, and the series does not say which.
  GSE4573:
    expression: GSE4573
    label: {field: title, pattern: '^LS'}
    classes: {squamous: LS}

  # Not confirmed: the platform, the field and its values. If the series has several platforms, each is a
  # test cohort of its own.
  GSE6253:
    expression: GSE6253
    platform: GPL96
    label: {field: characteristics_ch1, pattern: *histology}

# The paper's Table 3, over all seven series, and its 10-fold cross-validation.
published:
  - {source: Chang and Ramoni 2009, classifier: tnc, cohort: cross_validation, accuracy: 0.985}
  - {source: Chang and Ramoni 2009, classifier: tnc, cohort: all tests, accuracy: 0.952}
  - {source: Chang and Ramoni 2009, classifier: pca_lda, cohort: all tests, accuracy: 0.912}
  - {source: Chang and Ramoni 2009, classifier: pam, cohort: all tests, accuracy: 0.910}
  - {source: Chang and Ramoni 2009, classifier: weighted_voting, cohort: all tests, accuracy: 0.934}
