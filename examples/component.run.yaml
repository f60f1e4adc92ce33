# yaml-language-server: $schema=../docs/schemas/component.json
# Beside this folder, "trainyard demo component" makes the source. Then: trainyard run examples/component.run.yaml
# With no targetImage, the component's files are written and no image is built.
pipeline: component
source: ../trainyard-demo/component/function/diversity.ts
out: ../trainyard-demo/examples/component
