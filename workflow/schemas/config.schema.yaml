$schema: https://json-schema.org/draft/2020-12/schema
description: A study. config/README.md explains each setting.
type: object
additionalProperties: false
required: [name, train]

properties:
  name:
    $ref: "#/$defs/plain_word"
    description: Outputs go to results/NAME/.
  seed:
    type: integer
    minimum: 0
    maximum: 4294967295
    default: 1
  protocol:
    enum: [robust, paper]
    default: robust
  outcome:
    enum: [classes, survival, continuous, none]
    default: classes
    description: What is predicted. docs/outcomes.md explains each.
  survival:
    type: object
    additionalProperties: false
    default: {}
    properties:
      times:
        type: array
        items: {type: number, exclusiveMinimum: 0}
        maxItems: 20
        default: []
        description: When to predict survival, in the unit of `time`. By default round times within the follow-up.
  positive:
    $ref: "#/$defs/word"
    description: The positive one of two classes.
  train:
    if: {type: array}
    then: {type: array, minItems: 1, maxItems: 100, items: {$ref: "#/$defs/named_cohort"}}
    else: {$ref: "#/$defs/cohort"}
  tests:
    type: object
    default: {}
    propertyNames: {$ref: "#/$defs/plain_word"}
    additionalProperties: {$ref: "#/$defs/cohort"}
  downloads: {$ref: "#/$defs/downloads"}
  limits: {$ref: "#/$defs/limits"}
  gene_ids: {$ref: "#/$defs/gene_ids"}

  remove:
    type: object
    additionalProperties: false
    default: {}
    description: Sample fields whose effect is removed, as learned on the training samples of each split.
    properties:
      batches: {$ref: "#/$defs/names", default: []}
      covariates: {$ref: "#/$defs/names", default: []}

  genes:
    type: object
    additionalProperties: false
    default: {}
    properties:
      keep: {type: number, exclusiveMinimum: 0, maximum: 1, default: 0.333}
      max: {type: integer, minimum: 4, default: 12000}

  modules:
    type: object
    additionalProperties: false
    default: {}
    properties:
      samples:
        $ref: "#/$defs/word"
        description: A class, or `all`.
      power:
        description: auto, or a number from 1 to 30
        anyOf: [{const: auto}, {type: number, minimum: 1, maximum: 30}]
        default: auto
      min_size: {type: integer, minimum: 2, default: 20}
      network: {enum: [unsigned, signed], default: unsigned}
      correlation: {enum: [pearson, bicor], default: pearson}
      merge_height: {type: number, minimum: 0, maximum: 1, default: 0.15}
      deep_split: {type: integer, minimum: 0, maximum: 4, default: 2}
      exact: {type: boolean, default: false}

  networks:
    type: object
    additionalProperties: false
    default: {}
    properties:
      count: {type: integer, minimum: 1, maximum: 100000, default: 500}
      voters: {type: integer, minimum: 1, maximum: 100, default: 5}
      prior:
        description: "equal, training, or each class's prevalence, such as {AML: 0.1, MDS: 0.9}"
        anyOf:
          - enum: [training, equal]
          - type: object
            minProperties: 1
            additionalProperties: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}

  calls:
    type: object
    additionalProperties: false
    description: Where the network's probabilities turn into calls. By default the most probable class is called.
    properties:
      sensitivity: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}
      specificity: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}
      min_probability: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}

  clinical:
    $ref: "#/$defs/names"
    maxItems: 50
    default: []
    description: Sample fields that the clinic already knows. The run tests whether expression adds to them.

  validation:
    type: object
    additionalProperties: false
    default: {}
    properties:
      folds:
        description: 0, or a whole number from 2 to 1,000
        anyOf: [{const: 0}, {type: integer, minimum: 2, maximum: 1000}]
        default: 5
      repeats: {type: integer, minimum: 1, maximum: 100, default: 1}

  classifiers:
    type: array
    minItems: 1
    # The names are those of the library's classifiers/registry.yaml.
    items: {}
  tnc:
    type: object
    additionalProperties: false
    default: {}
    properties:
      model: {enum: [augmented, literal], default: augmented}
      max_genes: {type: integer, minimum: 1, default: 50}

  gene_sets:
    type: string
    format: path
    description: A GMT file, for the enrichment of modules.
  interactions:
    type: string
    format: path
    description: An edge list, or a download from STRING, BioGRID or HINT.
  selection:
    type: object
    additionalProperties: false
    default: {}
    properties:
      method: {enum: [em, dpm, full, em_independent, dpm_independent], default: em}
      fdr: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1, default: 0.05}
      filter:
        type: boolean
        default: false
        description: Use the selected genes in place of the best `genes.keep`.

  panel:
    type: object
    additionalProperties: false
    required: [genes]
    properties:
      genes: {type: integer, minimum: 2, description: Most genes in panel.eigenvote.}
  subtypes:
    type: object
    additionalProperties: false
    required: [class]
    properties:
      class: {$ref: "#/$defs/word"}
      count:
        description: auto, or a whole number from 2
        anyOf: [{const: auto}, {type: integer, minimum: 2}]
        default: auto
  stability:
    type: boolean
    default: false
    description: Find the modules again on 99% down to 80% of the genes.
  traits:
    $ref: "#/$defs/names"
    description: Sample fields to relate to the eigengenes. By default every field that can be tested.

  published:
    type: array
    default: []
    description: A paper's figures, which the report sets beside the run's own.
    items:
      type: object
      additionalProperties: false
      required: [source, classifier, cohort]
      properties:
        source: {type: string}
        classifier: {type: string}
        cohort: {type: string}
        partition: {enum: [training, validation]}
        accuracy: {$ref: "#/$defs/share"}
        precision: {$ref: "#/$defs/share"}
        recall: {$ref: "#/$defs/share"}
        auc: {$ref: "#/$defs/share"}
        parents:
          type: object
          description: By eigengene, the number of voters in which it is a parent of Effect.
          propertyNames: {type: string}
          additionalProperties: {type: integer, minimum: 0}

# The definitions of cohort.schema.yaml are added to these when the schema is loaded, and so is named_cohort.
$defs:
  plain_word:
    description: a plain word of letters, digits, '-', '_' and '.'
    type: string
    maxLength: 100
    pattern: "^[A-Za-z0-9][A-Za-z0-9_.-]*$(?!\\n)"
  names:
    type: array
    items: {type: string}
  share: {type: number, minimum: 0, maximum: 1}
