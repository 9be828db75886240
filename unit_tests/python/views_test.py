"""Passes arrays to the module that COHORT_TEST_MODULE names, and takes Views back.

PyTorch and CuPy are tested where they are installed and Cohort has a GPU.
"""

import gc
import importlib
import importlib.util
import os
import subprocess
import sys
import unittest
import weakref
from typing import Any

numpy: Any = importlib.import_module("numpy")
MODULE: Any = importlib.import_module(os.environ["COHORT_TEST_MODULE"])
HAS_GPU = MODULE.space() in ("Cuda", "HIP")

# Steps for which a kernel runs: tens of milliseconds on a GPU, so that a missing wait shows.
DELAY = 3_000_000 if HAS_GPU else 10


def address(array: Any) -> int:
    return int(array.__array_interface__["data"][0])


def library(name: str) -> Any:
    if not HAS_GPU or importlib.util.find_spec(name) is None:
        raise unittest.SkipTest(f"It needs a GPU and {name}.")
    return importlib.import_module(name)


def softmax(x: Any) -> Any:
    powers = numpy.exp(x.astype("float64"))
    return powers / powers.sum(axis=1, keepdims=True)


class Case(unittest.TestCase):
    def refused(self, pattern: str, function: Any, *arguments: Any) -> None:
        with self.assertRaisesRegex(TypeError, pattern):
            function(*arguments)


class Host(Case):
    def test_the_example_gives_each_rows_softmax(self) -> None:
        rows = importlib.import_module("softmax").rows
        x = numpy.random.default_rng(1).normal(size=(37, 300)).astype("float32")
        numpy.testing.assert_allclose(numpy.from_dlpack(rows(x)), softmax(x), rtol=1e-5)

    def test_arrays_of_each_type_come_back_as_the_same_memory(self) -> None:
        for name in "float64", "float16", "uint8", "int64", "complex64":
            array = numpy.arange(5).astype(name)
            for convert in numpy.from_dlpack, numpy.asarray:
                back = convert(MODULE.typed(array))
                self.assertEqual((address(back), back.dtype), (address(array), array.dtype))

    def test_a_slice_is_shared_if_its_layout_fits_and_refused_if_not(self) -> None:
        random = numpy.random.default_rng(2)
        whole = numpy.arange(120.0).reshape(4, 5, 6)
        slices = slice(None), slice(1, 2), slice(1, 3), slice(None, None, 2), slice(0, 0)
        outcomes = set()
        for _ in range(300):
            part = whole[tuple(slices[i] for i in random.integers(5, size=3))]
            part = part.transpose(random.permutation(3)) if random.random() < 0.3 else part
            numpy.testing.assert_array_equal(numpy.from_dlpack(MODULE.strided(part)), part)
            try:
                numpy.testing.assert_array_equal(numpy.asarray(MODULE.right3(part)), part)
                outcomes.add("shared")
            except TypeError as error:
                self.assertIn("is not LayoutRight", str(error))
                self.assertFalse(part.flags.c_contiguous)
                outcomes.add("refused")
        self.assertEqual(len(outcomes), 2)

    def test_indices_mean_the_same_on_both_sides(self) -> None:
        array = numpy.arange(24.0).reshape(4, 6)
        self.assertEqual(MODULE.right(array[:, 1:4], 2, 1), 14)
        self.assertEqual(MODULE.left(array.T, 1, 2), 13)
        self.assertEqual(MODULE.fixed(array[:, :3], 3, 2), 20)
        self.assertEqual(numpy.asarray(MODULE.scalar(numpy.array(2.5))), 2.5)

    def test_an_error_names_what_is_wrong(self) -> None:
        array = numpy.zeros((4, 6))
        self.refused("type is float32, but the View's is float64",
                     MODULE.right, array.astype("float32"), 0, 0)
        self.refused(r"strides \(1, 6\), is not LayoutRight", MODULE.right, array.T, 0, 0)
        self.refused("int32.*\n.*is not LayoutLeft", MODULE.left, array.astype("int32"), 0, 0)
        self.refused("stride 0 is negative", MODULE.right, array[::-1], 0, 0)
        self.refused("rank is 1, but the View's is 2", MODULE.right, array[0], 0, 0)
        self.refused("extent 1 is 6, but the View's type fixes it at 3", MODULE.fixed, array, 0, 0)
        self.refused("incompatible function arguments", MODULE.keep, [1.0])
        self.refused("not aligned to 8 bytes", MODULE.keep, numpy.zeros(17, "uint8")[1:].view("d"))

    def test_what_is_read_only_stays_so(self) -> None:
        array = numpy.zeros(3)
        constant = MODULE.as_const(array)
        self.assertFalse(numpy.asarray(constant).flags.writeable)
        self.refused("read-only", MODULE.keep, constant)
        self.assertEqual(address(MODULE.as_const(constant)), address(array))
        array.flags.writeable = False
        self.refused("is read-only, but the View's elements are not const", MODULE.keep, array)

    def test_a_view_of_const_takes_a_read_only_array_in_any_version_of_numpy(self) -> None:
        array = numpy.arange(24.0).reshape(4, 6).copy()
        array.flags.writeable = False
        self.assertEqual(MODULE.right(array, 2, 1), 13)
        self.assertEqual(MODULE.right(array[:, 1:4], 2, 1), 14)
        self.assertEqual(MODULE.left(array.T, 1, 2), 13)
        self.refused("stride 0 is negative", MODULE.right, array[::-1], 0, 0)
        self.refused("type is int64", MODULE.right, array.view("int64"), 0, 0)
        self.refused("cannot be shared", MODULE.right, array.view(array.dtype.newbyteorder()), 0, 0)
        watcher = weakref.ref(array)
        row = MODULE.as_const(array[3])
        del array
        self.assertIsNotNone(watcher())
        del row
        self.assertIsNone(watcher())

    def test_a_kept_view_keeps_its_array_alive(self) -> None:
        array = numpy.arange(1000.0)
        watcher = weakref.ref(array)
        MODULE.keep(array)
        del array
        gc.collect()
        self.assertIsNotNone(watcher())
        self.assertEqual(numpy.asarray(MODULE.kept())[999], 999)
        MODULE.drop()
        self.assertIsNone(watcher())

    def test_a_refused_array_is_given_back(self) -> None:
        array = numpy.zeros(3, "float32")
        watcher = weakref.ref(array)
        self.refused("float32", MODULE.keep, array)
        del array
        self.assertIsNone(watcher())

    def test_an_array_keeps_its_view_alive(self) -> None:
        for convert in numpy.from_dlpack, numpy.asarray, lambda view: view.__dlpack__():
            made = convert(MODULE.allocate(5))
            self.assertEqual(MODULE.holders(), 2)
            del made
            self.assertEqual(MODULE.holders(), 1)
        self.assertEqual(repr(MODULE.kept()), '<cohort.View "made" (5) float64 in Host memory>')
        self.assertEqual(numpy.asarray(MODULE.allocate(0)).shape, (0,))

    def test_a_view_that_owns_nothing_needs_a_policy(self) -> None:
        self.refused("does not own its memory", MODULE.Grid().unowned)
        cells = numpy.asarray(MODULE.Grid().view())
        others = [MODULE.Grid() for _ in range(10)]
        for other in others:
            numpy.asarray(other.view())[:] = 0
        self.assertEqual(list(cells), [1, 2, 3])

    def test_a_view_may_outlive_the_interpreter(self) -> None:
        program = f"import numpy, {MODULE.__name__} as module; module.keep(numpy.zeros(3))"
        ended = subprocess.run([sys.executable, "-c", program], capture_output=True, check=False)
        self.assertEqual(ended.returncode, 0, ended.stderr)


class Device(Case):
    def test_a_returned_view_can_be_passed_back(self) -> None:
        values = MODULE.ones(100, DELAY)
        MODULE.add_one(values, DELAY)
        self.assertEqual(list(numpy.asarray(MODULE.to_host(values))), [2] * 100)

    @unittest.skipIf(MODULE.space() in ("Serial", "OpenMP"), "It needs device memory.")
    def test_an_error_names_the_wrong_device(self) -> None:
        self.refused("device is the CPU, but a View in .* GPU 0", MODULE.add_one, numpy.zeros(3), 0)
        self.refused("GPU 0, but a View in Host memory", MODULE.keep, MODULE.ones(3, 0))
        self.refused("NumPy cannot read", numpy.asarray, MODULE.ones(3, 0))

    def test_pytorch_on_a_stream_of_its_own(self) -> None:
        torch = library("torch")
        with torch.cuda.stream(torch.cuda.Stream()):
            for _ in range(2):  # The first pass loads kernels, which waits for the device.
                tensor = torch.zeros(1000, dtype=torch.float64, device="cuda")
                torch.cuda._sleep(100_000_000)
                tensor += 5
                MODULE.add_one(tensor, DELAY)
                self.assertEqual(tensor.sum().item(), 6000)
                self.assertEqual(torch.from_dlpack(MODULE.ones(1000, DELAY)).sum().item(), 1000)

                # PyTorch gives a freed tensor's memory to the next, which no kernel may still use.
                place = tensor.data_ptr()
                MODULE.keep_on_device(tensor)
                del tensor
                MODULE.add_one_and_drop(DELAY)
                successor = torch.zeros(1000, dtype=torch.float64, device="cuda")
                self.assertEqual(successor.data_ptr(), place)
                torch.cuda.synchronize()
                self.assertEqual(successor.sum().item(), 0)
                del successor

    def test_cupy_on_a_stream_of_its_own(self) -> None:
        cupy = library("cupy")
        slow_five = cupy.ElementwiseKernel(
            "", "float64 x", "for (long long t = clock64(); clock64() - t < 1e8;) {} x = 5")
        with cupy.cuda.Stream(non_blocking=True):
            for _ in range(2):
                array = cupy.zeros(1000)
                slow_five(array)
                MODULE.add_one(array, DELAY)
                self.assertEqual(array.sum().item(), 6000)
                self.assertEqual(cupy.from_dlpack(MODULE.ones(1000, DELAY)).sum().item(), 1000)

    def test_the_example_on_the_gpu(self) -> None:
        rows = importlib.import_module("softmax").rows
        x = numpy.random.default_rng(1).normal(size=(37, 3000)).astype("float32")
        torch, cupy = library("torch"), library("cupy")
        for y in (torch.from_dlpack(rows(torch.from_numpy(x).cuda())).cpu(),
                  torch.from_dlpack(rows(torch.from_numpy(x))),
                  cupy.from_dlpack(rows(cupy.asarray(x))).get()):
            numpy.testing.assert_allclose(y, softmax(x), rtol=1e-5)


if __name__ == "__main__":
    unittest.main()
