# All that a build needs, for a user without root: see docs/installing.md.
name: wellspring
channels: [conda-forge, nodefaults]
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake>=3.25
  - ninja
  - cli11
  - fmt
  - hdf5
  - hepmc3
  - isa-l
  - nlohmann_json
  - tomlplusplus
  - yaml-cpp
  - zlib
  - gtest
  - gmock
  - python>=3.11
  - pip
