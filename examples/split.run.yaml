# yaml-language-server: $schema=../docs/schemas/split.json
# Beside this folder, "trainyard demo split" makes the data. Then: trainyard run examples/split.run.yaml
pipeline: split
manifest: ../trainyard-demo/split/tracks/manifest.csv
destination: ../trainyard-demo/examples/split
encoder: transcription
trainPercent: 0.6
validationPercent: 0.2
exactShares: true
