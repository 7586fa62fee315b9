# The outside programs that scripts/test-tool-chain tests against.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.12
  - pythia8=8.312
  - rivet=4.1
  - yoda=2.1
  - hepmc3=3.3
  - highfive=3
  - h5py
  - pytest
  - pip
  - pip: [pylhe~=2.1, pyhepmc~=2.16]
