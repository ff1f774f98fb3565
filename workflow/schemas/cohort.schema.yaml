$schema: https://json-schema.org/draft/2020-12/schema
description: Where cohorts come from, how they are read, and the limits past which they are refused. docs/inputs.md has examples.

$defs:
  # YAML reads 1, yes or 01005 without quotes as a number or a truth value. These are matched back to the text.
  word:
    type: [string, number, boolean]
  words:
    type: [string, number, boolean, array]
    items: {$ref: "#/$defs/word"}
    minItems: 1
  field:
    type: [string, number, object]
    additionalProperties: false
    required: [field, pattern]
    properties:
      field:
        type: [string, number]
        description: A metadata field, or `sample` for the sample's id.
      pattern:
        type: string
        description: A regular expression. Its first group, or else the whole match, is the value.

  cohort:
    type: object
    additionalProperties: false
    properties:
      expression:
        type: string
        format: path
        description: A file, a folder of per-sample files, a URL, a GEO accession (GSE or GDS) or `cbioportal:STUDY`.
      eigengenes:
        type: string
        format: path
        description: A table of ready-made eigengenes with samples in rows, in place of `expression`.
      samples:
        type: string
        format: path
        description: A sample sheet, a CLS file, a series matrix or a GSE accession. Optional where the source carries its own.
      label:
        $ref: "#/$defs/field"
        description: The field that holds each sample's class or number, or a field and a pattern.
      time:
        $ref: "#/$defs/field"
        description: For survival, the field that holds the time to the event or to the end of follow-up.
      event:
        $ref: "#/$defs/field"
        description: For survival, the field that says whether the event happened.
      event_values:
        $ref: "#/$defs/words"
        description: The values of `event` that are events, where its coding is not plain. All others are censored.
      annotation:
        type: string
        format: path
        description: Probe to gene, as a file, a URL or a GPL accession. A GSE accession brings its platform's unless this is `none`.
      optional:
        type: boolean
        default: false
        description: Run without this test cohort when its local file is absent.
      patient:
        $ref: "#/$defs/field"
        description: The field that names each sample's patient. A patient's samples stay on one side of every split.
      filter:
        type: object
        description: Keep the samples that pass every entry. An entry gives a field's value, a list of values, a pattern or values to leave out.
        additionalProperties:
          type: [string, number, boolean, array, object]
          items: {$ref: "#/$defs/word"}
          minItems: 1
          minProperties: 1
          additionalProperties: false
          properties:
            pattern:
              type: string
              description: A regular expression to be found in the field.
            not:
              $ref: "#/$defs/words"
              description: Values to leave out.
      classes:
        type: object
        description: Rename and merge classes. Each entry gives a new name and the label or labels that take it.
        additionalProperties: {$ref: "#/$defs/words"}
      drop_classes:
        $ref: "#/$defs/words"
        description: Classes to leave out, as named after `classes`.
      include:
        type: [string, array]
        format: path
        items: {$ref: "#/$defs/word"}
        description: Keep only these samples. A list of ids, or a file with one id a line.
      exclude:
        type: [string, array]
        format: path
        items: {$ref: "#/$defs/word"}
        description: Leave out these samples. A list of ids, or a file with one id a line.
      split:
        type: number
        exclusiveMinimum: 0
        exclusiveMaximum: 1
        description: The share of one source to hold out. With the same value in both, a test cohort takes that share and `train` the rest.
      platform:
        type: string
        pattern: "^[Gg][Pp][Ll][0-9]+$"
        description: Which platform of a GEO series that has several.
      geo_file:
        enum: [matrix, family, counts]
        default: matrix
        description: What a GSE accession stands for. The series matrix, the family SOFT file, or NCBI's RNA-Seq counts.
      member:
        type: string
        description: Which file, sheet, layer or measure to read, of several. See docs/formats.md.
      transcripts:
        type: string
        format: path
        description: A table of transcript and gene. Transcripts are summed by gene.
      gene_column:
        type: string
        description: The annotation's column of genes. By default symbols, else Entrez ids, else Ensembl ids.
      sample_column:
        type: string
        description: The sample sheet's column of ids. By default the one that names most samples.
      samples_in:
        enum: [auto, columns, rows]
        default: auto
        description: Where a plain table has its samples.
      scale:
        enum: [auto, log, scores, linear, ratios, counts, tpm, fpkm, rpkm]
        default: auto
        description: What the stored values are, which decides their transform.
      absolute:
        type: boolean
        description: Whether genes can be compared within a sample. False for log ratios and values centred per gene. Detected if unset.
      adapt:
        enum: [auto, alone, reference, none]
        default: auto
        description: How a test cohort is brought onto the training scale. See docs/platforms.md.

  downloads:
    type: object
    additionalProperties: false
    default: {}
    properties:
      geo:
        type: string
        default: https://ftp.ncbi.nlm.nih.gov/geo/
        description: Base address of GEO's series, DataSets and annotations.
      geo_query:
        type: string
        default: https://www.ncbi.nlm.nih.gov/geo/
        description: Base address of submitters' platform tables and NCBI's RNA-Seq counts.
      cbioportal:
        type: string
        default: https://datahub.assets.cbioportal.org/
        description: Base address of cBioPortal's study archives.
      ncbi_genes:
        type: string
        default: https://ftp.ncbi.nlm.nih.gov/gene/DATA/GENE_INFO/Mammalia/Homo_sapiens.gene_info.gz
        description: Address of NCBI's table of human genes.
      hgnc_genes:
        type: string
        default: https://storage.googleapis.com/public-download-files/hgnc/tsv/tsv/hgnc_complete_set.txt
        description: Address of HGNC's table of genes.
      cache:
        type: string
        default: ~/.cache/eigenvote
        description: Folder of downloaded files, shared by all studies.
      timeout:
        type: number
        exclusiveMinimum: 0
        default: 60
        description: Seconds of silence after which an attempt is given up.
      retries:
        type: integer
        minimum: 0
        default: 3
        description: Further attempts after the first.
      retry_wait:
        type: number
        minimum: 0
        default: 1
        description: Seconds before the first retry. The wait doubles each time.
      allow_http:
        type: boolean
        default: false
        description: Accept unencrypted addresses on other machines.

  limits:
    type: object
    additionalProperties: false
    default: {}
    properties:
      min_samples:
        type: integer
        minimum: 4
        default: 12
        description: Fewest labelled training samples.
      min_events:
        type: integer
        minimum: 5
        default: 10
        description: Fewest events among the training samples of a survival study.
      max_time_ratio:
        type: number
        minimum: 1
        default: 8
        description: Largest ratio between two training cohorts' longest follow-up that is still taken for one unit of time.
      max_classes:
        type: integer
        minimum: 2
        default: 50
        description: Most classes to learn.
      max_missing:
        type: number
        minimum: 0
        maximum: 1
        default: 0.8
        description: Largest share of a sample's values that may be missing.
      max_scale_gap:
        type: number
        exclusiveMinimum: 0
        default: 2
        description: Widest gap between the medians of two groups of samples, in standard deviations of a sample, that is still one scale.
      max_correlation:
        type: number
        exclusiveMinimum: 0
        maximum: 1
        default: 0.99
        description: Two samples whose deviations from the average profile correlate above this are one specimen. 1 accepts all.
      max_shared_patients:
        type: integer
        minimum: 0
        default: 0
        description: Most patient ids that the training cohort and a test cohort may share.
      min_gene_overlap:
        type: number
        minimum: 0
        maximum: 1
        default: 0.02
        description: Smallest share of the training genes that a test cohort must have.
      min_reference:
        type: integer
        minimum: 3
        default: 10
        description: Fewest samples in a reference batch from a new platform.
      max_memory_gb:
        type: number
        exclusiveMinimum: 0
        description: Most memory that a job may be expected to need. This machine's if unset.

  gene_ids:
    type: string
    format: path
    default: auto
    description: >-
      The table that links Entrez ids, Ensembl ids, symbols and aliases. A file, a URL, `ncbi`, `hgnc`, `none`,
      or `auto`, which knows HGNC's aliases and downloads NCBI's table only when the kinds of id differ.
