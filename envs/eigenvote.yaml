# What the jobs need under `snakemake --sdm conda`, at the versions of requirements.txt.
channels:
  - conda-forge
dependencies:
  - python=3.15
  - pip
  - pip:
      - filelock==4.7.0
      - geoparse==2.0.4
      - jinja2==3.1.6
      - jsonschema==4.26.0
      - markupsafe==3.0.4
      - matplotlib==3.11.2
      - networkx==3.7
      - numba==0.68.1
      - numpy==2.5.5
      - pandas==3.1.2
      - pgmpy==1.1.2
      - pillow==13.1.0
      - pyarrow==27.0.0
      - python-calamine==0.12.0
      - pyyaml==6.0.5
      - requests==2.34.2
      - scikit-learn==1.10.0
      - scipy==1.18.1
      - six==1.17.0
      - statsmodels==0.15.0
      - threadpoolctl==3.8.0
      - tqdm==4.70.2
      - urllib3==2.8.1
