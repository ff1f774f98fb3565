# Time to death from breast cancer, from METABRIC's discovery set to its validation set. See docs/outcomes.md.
name: metabric-survival
outcome: survival
survival: {times: [60, 120]} # five and ten years

train:
  expression: cbioportal:brca_metabric
  # cBioPortal's COHORT field is not this split.
  include: config/metabric_discovery.txt
  patient: PATIENT_ID
  time: OS_MONTHS
  event: VITAL_STATUS
  # A death from another cause ends the follow-up. For overall survival, use `event: OS_STATUS` alone.
  event_values: Died of Disease

tests:
  validation:
    expression: cbioportal:brca_metabric
    exclude: config/metabric_discovery.txt
    patient: PATIENT_ID
    time: OS_MONTHS
    event: VITAL_STATUS
    event_values: Died of Disease
