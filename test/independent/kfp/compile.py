"""Loads the two components in a folder, compiles a pipeline from them, and saves what kfp made of it all."""
import json
import sys
from pathlib import Path

import kfp
import yaml
from google.protobuf import json_format
from kfp.pipeline_spec import pipeline_spec_pb2

folder = Path(sys.argv[1])
count, report = (kfp.components.load_component_from_file(str(folder / f"{name}.yaml")) for name in ("count", "report"))


@kfp.dsl.pipeline(name="survey")
def survey():
    counted = count(species=["wren", "owl", "wren"], on=False, lambda_value=0.5)
    report(table=counted.outputs["table"], total=counted.outputs["total"], by_name=counted.outputs["by_name"])


def mismatched():
    report(table="text", total=count(species=[]).outputs["by_name"], by_name={})


def refusal():
    try:
        kfp.compiler.Compiler().compile(mismatched, str(folder / "mismatched.yaml"))
    except Exception as error:
        return str(error)


def without_newer_fields(value):
    """This kfp's protos are from before these two."""
    if not isinstance(value, dict):
        return value
    return {key: without_newer_fields(inner) for key, inner in value.items() if key not in ("isOptional", "description")}


def through_protos(name):
    """Fails on any field or enum value that the protos do not have."""
    document = without_newer_fields(yaml.safe_load((folder / f"{name}.ir.yaml").read_text()))
    json_format.ParseDict(document["deploymentSpec"], pipeline_spec_pb2.PipelineDeploymentConfig())
    return json_format.MessageToDict(json_format.ParseDict(document, pipeline_spec_pb2.PipelineSpec()))


kfp.compiler.Compiler().compile(survey, str(folder / "workflow.yaml"))
(folder / "made.json").write_text(
    json.dumps(
        {
            "spec": count.component_spec.to_dict(),
            "workflow": yaml.safe_load((folder / "workflow.yaml").read_text()),
            "refusal": refusal(),
            "ir": [through_protos("count"), through_protos("report")],
        }
    )
)
