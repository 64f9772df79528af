# conda env create -f environment.yml && conda activate kmeans-lessons && kmeans-lessons start
name: kmeans-lessons
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12  # any from 3.11 will do, but Binder reads only an exact version
  - anywidget>=0.9
  - ipywidgets>=8.1
  - jupyterlab>=4.2
  - matplotlib-base>=3.9
  - nbval>=0.11
  - numba>=0.61
  - numpy>=2.2
  - pandas>=2.2
  - scikit-learn>=1.6
  - scipy>=1.13
  - pip
  - pip:
      - -e .[test]  # the course itself, and the smaller libraries in pyproject.toml
