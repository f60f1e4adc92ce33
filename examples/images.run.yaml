# yaml-language-server: $schema=../docs/schemas/images.json
# Beside this folder, "trainyard demo images" makes the data. Then: trainyard run examples/images.run.yaml
pipeline: images
source: ../trainyard-demo/photos
out: ../trainyard-demo/examples/images
minImagesPerClass: 5
maxImagesPerClass: 60
seed: 7
