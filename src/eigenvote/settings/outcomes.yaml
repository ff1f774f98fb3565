# What each outcome changes in a study's settings. This is data, as the Snakefile reads it too.
#   defaults: in place of the schema's
#   classifiers: those that it can fit; without this, all
#   refuses: settings of the study or of a cohort that would do nothing, or mislead
#   unwritten: the tables that would be empty
classes:
  refuses: [time, event, event_values, survival.times]
survival: &measured
  # Ridge regression gains from genes that say little alone, so a small array keeps all of its own.
  defaults: {genes: {keep: 1, max: 3000}}
  classifiers: [bayesian_network, gene_score]
  refuses: [positive, classes, drop_classes, subtypes, calls, networks.prior, modules.samples]
  unwritten: [class_metrics, confusion, voters, voters_on_tests, operating_points]
continuous:
  <<: *measured
  refuses: [positive, classes, drop_classes, subtypes, calls, networks.prior, modules.samples, time, event, event_values, survival.times]
none:
  defaults: {genes: {keep: 1}, validation: {folds: 0}}
  classifiers: []
  refuses: [classes, drop_classes, subtypes, calls, clinical, panel, interactions, modules.samples, validation.folds]
  unwritten: [
    metrics, repeats, class_metrics, confusion, comparisons, predictions, voters, voters_on_tests, signature,
    network_modules, node_weights, nodes, contributions, module_effects, operating_points,
  ]
