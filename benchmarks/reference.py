"""MediaPipe's own runtime, on the same two networks, as the yardstick. Needs kinecoach[mediapipe].

python benchmarks/reference.py          prints the path of a .task bundle, for --pose-model
python benchmarks/reference.py VIDEO    runs MediaPipe over it as its own guide does, with none of our code
"""

import sys
import zipfile
from pathlib import Path

import cv2
import flatbuffers
import mediapipe
from mediapipe.tasks.metadata import metadata_schema_py_generated as metadata
from mediapipe.tasks.metadata import schema_py_generated as schema

ROOT = Path(__file__).resolve().parents[1]
VIDEOS = ROOT.parent / "shared" / "corpus" / "videos"


def bundle() -> Path:
    """A `.task` file of the networks that the package build fetched."""
    path = ROOT / "models" / "downloads" / "pose_landmarker_full.task"
    if not path.exists():
        sys.path.append(str(ROOT / "models"))
        import download

        detector = _with_normalisation(download.fetch(download.DETECTOR), 127.5, 127.5)
        landmarks = _with_normalisation(download.fetch(download.LANDMARKS), 0, 255)
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("pose_detector.tflite", detector)
            archive.writestr("pose_landmarks_detector.tflite", landmarks)
    return path


def _with_normalisation(network: bytes, mean: float, spread: float) -> bytes:
    model = schema.ModelT.InitFromObj(schema.Model.GetRootAs(network))
    unit = metadata.ProcessUnitT()
    unit.optionsType, unit.options = metadata.ProcessUnitOptions.NormalizationOptions, metadata.NormalizationOptionsT()
    unit.options.mean, unit.options.std = [mean], [spread]
    picture, graph, described = metadata.TensorMetadataT(), metadata.SubGraphMetadataT(), metadata.ModelMetadataT()
    picture.processUnits = [unit]
    graph.inputTensorMetadata = [picture]
    graph.outputTensorMetadata = [metadata.TensorMetadataT() for _output in model.subgraphs[0].outputs]
    described.subgraphMetadata = [graph]
    buffer, entry = schema.BufferT(), schema.MetadataT()
    buffer.data, entry.name, entry.buffer = list(_packed(described, b"M001")), b"TFLITE_METADATA", len(model.buffers)
    model.buffers.append(buffer)
    model.metadata = [entry, *(other for other in model.metadata if other.name != entry.name)]
    return _packed(model, b"TFL3")


def _packed(table, identifier: bytes) -> bytes:
    builder = flatbuffers.Builder()
    builder.Finish(table.Pack(builder), identifier)
    return bytes(builder.Output())


def plain_loop(video: str) -> None:
    tasks, capture = mediapipe.tasks, cv2.VideoCapture(video)
    options = tasks.vision.PoseLandmarkerOptions(tasks.BaseOptions(str(bundle())), tasks.vision.RunningMode.VIDEO)
    with tasks.vision.PoseLandmarker.create_from_options(options) as landmarker:
        while (read := capture.read())[0]:
            image = mediapipe.Image(mediapipe.ImageFormat.SRGB, cv2.cvtColor(read[1], cv2.COLOR_BGR2RGB))
            landmarker.detect_for_video(image, round(capture.get(cv2.CAP_PROP_POS_MSEC)))


if __name__ == "__main__":
    if sys.argv[1:]:
        plain_loop(sys.argv[1])
    else:
        print(bundle())
