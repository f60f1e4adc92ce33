# yaml-language-server: $schema=../docs/schemas/shuffle.json
# Beside this folder, "trainyard demo shuffle" makes the data. Then: trainyard run examples/shuffle.run.yaml
pipeline: shuffle
inputPatternList:
  - ../trainyard-demo/shuffle/examples/examples.tfrecord-*-of-00003.gz
outputPatternPrefix: ../trainyard-demo/examples/shuffle/training
outputDatasetConfigPbtxt: ../trainyard-demo/examples/shuffle/training.pbtxt
outputDatasetName: demo
shards: 2
