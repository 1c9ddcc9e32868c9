"""Use a data folder that really is read-only. Root can write anywhere, so it first becomes an ordinary user."""

import json
import os
import tempfile
from pathlib import Path

from kinecoach.errors import InputError
from kinecoach.records.store import Store
from tests.records.examples import enrol, exercise, squat_poses

NOBODY = 65534


def main(scratch):
    folder, found = scratch / "home", {"sessions": []}
    tempfile.tempdir = str(scratch)
    with Store(folder) as store:
        exercise(store, person := enrol(store))
    folder.chmod(0o500)
    for _ in range(2):
        with Store(folder) as store:
            [found["told"]] = store.take_notices()
            found["sessions"].append(len(store.sessions(person.id)))
            exercise(store, person)
            try:
                store.delete_person(person.id)
            except InputError as error:
                found["refused"] = str(error)
    folder.chmod(0o700)
    with Store(folder) as store:
        [found["told later"]] = store.take_notices()
        found["sessions"].append(len(store.sessions(person.id)))
        found["replays"] = [len(store.poses(each)) for each in store.session_ids(person.id)]
    found["left behind"] = [path.name for path in scratch.iterdir() if path != folder]
    print(json.dumps(found))


if __name__ == "__main__":
    squat_poses()
    if os.getuid() == 0:
        os.setuid(NOBODY)
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
