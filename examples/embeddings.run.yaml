# yaml-language-server: $schema=../docs/schemas/embeddings.json
# Beside this folder, "trainyard demo embeddings" makes the data. Then: trainyard run examples/embeddings.run.yaml
pipeline: embeddings
source: ../trainyard-demo/embeddings/playlists.csv
itemNames: ../trainyard-demo/embeddings/songs.csv
out: ../trainyard-demo/examples/embeddings
minItemFrequency: 5
dimensions: 8
