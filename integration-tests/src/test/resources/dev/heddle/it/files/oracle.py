"""NumPy's and VTK's side of ToolsIT. Usage: oracle.py COMMAND DIRECTORY [SIDE]"""
import io
import itertools
import pathlib
import sys
import warnings

import numpy as np

CODES = dict(boolean="b1", byte="i1", short="i2", char="u2", int="i4", long="i8", float="f4", double="f8")
SHAPES = [(7,), (3, 5), (2, 3, 5), (2, 3, 4, 5), (3, 0)]
PARCEL = [("mass", "<f8"), ("flow", [("u", "<f4"), ("wet", "|b1")]), ("phase", "<i4"), ("\u03c1", "<i2")]
ODD_NAME = 'a<b & "c" \u03c1\U0001f30a\n\'/><AppendedData'


def cells(code, count, first=0):
    """The same as Bits.of."""
    width = int(code[1])
    mixed = np.arange(first + 1, first + count + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    return (mixed >> np.uint64(63 if code == "b1" else 64 - 8 * width)).astype(f"u{width}").view(code)


def array(code, shape):
    return cells(code, int(np.prod(shape))).reshape(shape)


def parcels(dtype):
    """The same as Parcel.grid."""
    made = np.zeros((3, 5), dtype)
    made["mass"], made["\u03c1"] = array("f8", (3, 5)), array("i2", (3, 5))
    made["flow"]["u"], made["flow"]["wet"] = array("f4", (3, 5)), array("b1", (3, 5))
    made["phase"] = np.arange(15).reshape(3, 5) % 3
    return made


def save(path, data, version=None):
    with open(path, "wb") as file:
        np.lib.format.write_array(file, data, version)


def write(directory):
    for name, code in [*CODES.items(), ("byte", "u1")]:
        for shape, order, ends, version in itertools.product(SHAPES, "CF", "<>", (1, 2, 3)):
            data = array(code, shape).astype(ends + code).copy(order)
            extents = "x".join(map(str, shape))
            save(directory / f"{name}-{extents}-{code}{order}{ord(ends)}v{version}.npy", data, (version, 0))
    save(directory / "parcels-packed.npy", parcels(PARCEL))
    save(directory / "parcels-aligned.npy", parcels(np.dtype(PARCEL[::-1], align=True)))
    save(directory / "parcels-swapped.npy", parcels(np.dtype(PARCEL).newbyteorder(">")).copy("F"))


def require_saved(path, expected):
    loaded, own = np.load(path), io.BytesIO()
    assert (loaded.dtype, loaded.shape, loaded.tobytes()) == (expected.dtype, expected.shape, expected.tobytes()), path
    np.save(own, expected)
    assert path.read_bytes() == own.getvalue(), f"{path} is not what NumPy writes"


def image(path):
    from vtkmodules.util.numpy_support import vtk_to_numpy
    from vtkmodules.vtkIOXML import vtkXMLImageDataReader
    reader = vtkXMLImageDataReader()
    reader.SetFileName(str(path))
    reader.Update()
    data = reader.GetOutput().GetPointData()
    arrays = {data.GetArrayName(i): vtk_to_numpy(data.GetArray(i)) for i in range(data.GetNumberOfArrays())}
    return reader.GetOutput(), arrays


def require_arrays(found, expected):
    assert found.keys() == expected.keys(), found.keys()
    for name, data in expected.items():
        dtype = np.uint8 if data.dtype == bool else data.dtype
        assert (found[name].dtype, found[name].tobytes()) == (dtype, data.tobytes()), name


def check(directory):
    for shape in SHAPES:
        extents = "x".join(map(str, shape))
        for name, code in CODES.items():
            require_saved(directory / f"{name}-{extents}.npy", array(code, shape))
        if len(shape) < 4:
            points, arrays = image(directory / f"{extents}.vti")
            if 0 in shape:
                assert points.GetNumberOfPoints() == 0
                continue
            assert points.GetDimensions() == (*shape[::-1], 1, 1)[:3] and points.GetSpacing() == (2.5e-7,) * 3
            require_arrays(arrays, {name: array(code, shape) for name, code in CODES.items()})
    points, _ = image(directory / "2x3x5.vti")
    at = points.FindPoint(4 * 2.5e-7, 1 * 2.5e-7, 0)
    assert points.GetPointData().GetArray("int").GetValue(at) == array("i4", (2, 3, 5))[0, 1, 4]

    records = parcels(PARCEL)
    require_saved(directory / "parcels.npy", records)
    points, arrays = image(directory / "parcels.vti")
    flow = records["flow"]
    require_arrays(arrays, {"p.mass": records["mass"], "p.flow.u": flow["u"], "p.flow.wet": flow["wet"],
                            "p.phase": records["phase"], "p.\u03c1": records["\u03c1"], ODD_NAME: flow["u"]})
    assert points.GetPointData().GetScalars().GetName() == ODD_NAME


def rows(side):
    for first in range(0, side, 100):
        yield slice(first, first + 100), cells("i4", 100 * side, first * side).reshape(100, side)


def write_large(directory, side):
    for name, dtype, fortran in [("c.npy", "<f4", False), ("fortran.npy", ">f4", True)]:
        file = np.lib.format.open_memmap(directory / name, "w+", dtype, (side, side), fortran)
        for place, bits in rows(side):
            file.view(dtype[0] + "i4")[place] = bits


def check_large(directory, side):
    points, arrays = image(directory / "out.vti")
    assert points.GetDimensions() == (side, side, 1)
    for found in np.load(directory / "out.npy", "r"), arrays["u"].reshape(side, side):
        assert (found.dtype, found.shape) == (np.float32, (side, side))
        assert all(np.array_equal(found[place].view("i4"), bits) for place, bits in rows(side))


warnings.filterwarnings("ignore", "Stored array in format 3.0")
command = {"write": write, "check": check, "write-large": write_large, "check-large": check_large}[sys.argv[1]]
command(pathlib.Path(sys.argv[2]), *map(int, sys.argv[3:]))
