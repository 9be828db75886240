// Makes a View of any Python array that has __dlpack__, or says why it cannot.
#pragma once

#include <cohort/core/mdspan/sharing_pointer.hpp>
#include <cohort/python/dlpack_terms.hpp>

#include <cstdint>
#include <cstdlib>
#include <new>
#include <vector>

namespace cohort::detail::dlpack {

/// Gives a tensor back to its library. It is the one element of an allocation, which Views of the
/// tensor share.
struct Loan {
  void* managed = nullptr;
  void (*give_back)(void* managed) = nullptr;

  static void end(void* data, std::size_t /*count*/) {
    const auto* const loan = static_cast<Loan*>(data);
    if (loan->managed == nullptr || Py_IsInitialized() == 0) return;
    try {
      // Its library will reuse the memory at once, and knows nothing of Cohort's streams.
      fence_unreported();
    } catch (const Error& error) {
      std::fprintf(stderr, "%s\n", error.what());
    }
    const PyGILState_STATE before = PyGILState_Ensure();
    loan->give_back(loan->managed);
    PyGILState_Release(before);
  }
};

/// An array that Python has lent for one call. Its members throw Error for one that does not suit.
class Argument {
 public:
  /// DLPack cannot order the lender's stream after ours, so what the call wrote is waited for.
  ~Argument() {
    if (was_taken_) wait_or_warn();
  }

  static bool is_array(PyObject* object) {
    return PyObject_HasAttrString(object, "__dlpack__") != 0;
  }

  template <class V>
  V view_of(PyObject* object) {
    using Layout = typename V::array_layout;
    using T = typename V::value_type;
    if (!is_initialized()) fail("cohort: call cohort::python::initialize() in the module first.");
    const ArrayType type = array_type_of<V>();
    borrow(object);
    // Every mismatch is named, since the one that matters may be another overload's second.
    std::string mismatches;
    const auto check = [&](FunctionRef<void()> step) {
      try {
        step();
      } catch (const Error& error) {
        mismatches.append(mismatches.empty() ? "" : "\n").append(error.what());
      }
    };
    Layout layout;
    check([&] { check_device(object, type); });
    check([&] { check_elements(type); });
    check([&] {
      layout = layout_for<Layout>(
          checked_shape(V::rank, [](std::size_t r) { return V::static_extent(r); }));
    });
    if (!mismatches.empty()) throw Error(mismatches);

    V view(SharingPointer<T>(static_cast<T*>(data()), owner_.share()), layout);
    wait_for_lender();
    return view;
  }

 private:
  template <class Layout>
  static Layout layout_for(const Shape& shape) {
    Layout layout;
    for (std::size_t r = 0; r != shape.rank; ++r) layout.dimension[r] = shape.extent[r];
    if constexpr (std::is_same_v<Layout, LayoutStride>) {
      for (std::size_t r = 0; r != shape.rank; ++r) layout.stride[r] = shape.stride[r];
    } else if (shape.rank > 0) {
      const std::size_t leading = leading_stride(shape, std::is_same_v<Layout, LayoutLeft>);
      if (shape.rank > 1) layout.stride = leading;
    }
    return layout;
  }

  void borrow(PyObject* object) {
    const NewAllocation made =
        allocate_record(MemoryKind::host, "Python array", {}, sizeof(Loan), alignof(Loan));
    owner_ = Owner(made.record);
    Loan& loan = *new (made.data) Loan;
    destroy_on_release(made.record, Loan::end, 1);

    const Object capsule = ask_for_capsule(object);
    if (!capsule) {
      const std::string reason = take_error_text();
      if (borrow_read_only(object, loan)) return;
      PyErr_Clear();
      fail("cohort: the array cannot be shared: %s", reason.c_str());
    }
#ifdef DLPACK_MAJOR_VERSION
    if (PyCapsule_IsValid(capsule.get(), "dltensor_versioned") != 0) {
      const auto& managed = take<DLManagedTensorVersioned>(capsule, "dltensor_versioned",
                                                           "used_dltensor_versioned", loan);
      if (managed.version.major != DLPACK_MAJOR_VERSION) {
        fail("cohort: the array speaks DLPack %u, which this module does not.",
             managed.version.major);
      }
      tensor_ = managed.dl_tensor;
      is_read_only_ = (managed.flags & DLPACK_FLAG_BITMASK_READ_ONLY) != 0;
      return;
    }
#endif
    if (PyCapsule_IsValid(capsule.get(), "dltensor") == 0) {
      fail("cohort: the array's __dlpack__ gave no DLPack capsule.");
    }
    tensor_ = take<DLManagedTensor>(capsule, "dltensor", "used_dltensor", loan).dl_tensor;
  }

  /// Before DLPack 1.0, a read-only array is lent only through NumPy's own protocol.
  bool borrow_read_only(PyObject* object, Loan& loan) {
    const Object fields(PyObject_GetAttrString(object, "__array_interface__"));
    if (!fields || PyDict_Check(fields.get()) == 0) return false;
    const auto field = [&](const char* name) {
      PyObject* const value = PyDict_GetItemString(fields.get(), name);
      return value != nullptr ? value : Py_None;
    };
    unsigned long long address = 0;
    int is_read_only = 0;
    const char* text = nullptr;
    if (PyArg_Parse(field("data"), "(Kp)", &address, &is_read_only) == 0 || is_read_only == 0 ||
        PyArg_Parse(field("typestr"), "s", &text) == 0) {
      return false;
    }
    // As in "<f8", or "|b1" for a single byte.
    const std::string_view type = text;
    if (type.size() < 3 || (type[0] != numpy_byte_order && type[0] != '|')) return false;
    const std::size_t code = numpy_kinds.find(type[1]);
    const int bytes = std::atoi(text + 2);
    const Py_ssize_t rank = PyTuple_Size(field("shape"));
    if (code == std::string_view::npos || bytes < 1 || bytes > 16 || rank < 0) return false;

    const bool is_dense = field("strides") == Py_None;
    for (const char* const name : {"shape", is_dense ? "shape" : "strides"}) {
      for (Py_ssize_t r = 0; r < rank; ++r) {
        PyObject* const number = PyTuple_GetItem(field(name), r);
        extents_and_strides_.push_back(number != nullptr ? PyLong_AsLongLong(number) : 0);
        if (PyErr_Occurred() != nullptr) return false;
      }
    }
    tensor_.shape = extents_and_strides_.data();
    tensor_.strides = is_dense ? nullptr : tensor_.shape + rank;
    for (Py_ssize_t r = 0; r < rank && !is_dense; ++r) {
      if (tensor_.strides[r] % bytes != 0 && tensor_.shape[r] > 1) return false;
      tensor_.strides[r] /= bytes;
    }
    tensor_.data = reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
    tensor_.ndim = static_cast<int>(rank);
    tensor_.dtype = {static_cast<std::uint8_t>(code), static_cast<std::uint8_t>(8 * bytes), 1};
    is_read_only_ = true;
    Py_IncRef(object);
    loan = {object, [](void* lender) { Py_DecRef(static_cast<PyObject*>(lender)); }};
    return true;
  }

  /// Null, with Python's exception set, if the array refuses. Libraries that predate DLPack 1.0 do
  /// not know `max_version`.
  static Object ask_for_capsule(PyObject* object) {
    const Object method(PyObject_GetAttrString(object, "__dlpack__"));
    Object capsule;
#ifdef DLPACK_MAJOR_VERSION
    const Object none(PyTuple_New(0));
    const Object keywords(Py_BuildValue("{s(ii)}", "max_version", DLPACK_MAJOR_VERSION, 0));
    if (method) capsule.reset(PyObject_Call(method.get(), none.get(), keywords.get()));
    if (!capsule && PyErr_ExceptionMatches(PyExc_TypeError) != 0) PyErr_Clear();
#endif
    if (!capsule && PyErr_Occurred() == nullptr) {
      capsule.reset(PyObject_CallObject(method.get(), nullptr));
    }
    return capsule;
  }

  /// The new name tells the capsule that the tensor is no longer its to give back.
  template <class Managed>
  static const Managed& take(const Object& capsule, const char* name, const char* used,
                             Loan& loan) {
    loan.managed = PyCapsule_GetPointer(capsule.get(), name);
    loan.give_back = [](void* pointer) {
      auto* const managed = static_cast<Managed*>(pointer);
      if (managed->deleter != nullptr) managed->deleter(managed);
    };
    PyCapsule_SetName(capsule.get(), used);
    return *static_cast<Managed*>(loan.managed);
  }

  void check_device(PyObject* object, const ArrayType& type) {
    const Object answer(PyObject_CallMethod(object, "__dlpack_device__", nullptr));
    int id = 0;
    if (!answer || PyArg_ParseTuple(answer.get(), "ii", &device_type_, &id) == 0) {
      fail("cohort: the array does not say which device it is on: %s", take_error_text().c_str());
    }
    const DLDevice wanted = device_of(type);
    const bool suits = (device_type_ == wanted.device_type && id == wanted.device_id) ||
                       (type.memory == MemoryKind::host && host_can_read(device_type_)) ||
                       (wanted.device_type == kDLCUDA && device_type_ == kDLCUDAManaged);
    if (suits) return;
    fail("cohort: the array's device is %s, but a View in %s memory needs %s. Move it there first.",
         name_of_device(device_type_, id).c_str(), type.memory_name,
         name_of_device(wanted.device_type, wanted.device_id).c_str());
  }

  void check_elements(const ArrayType& type) const {
    const DLDataType given = tensor_.dtype;
    if (given.code != type.element.code || given.bits != type.element.bits || given.lanes != 1) {
      fail("cohort: the array's element type is %s, but the View's is %s. Convert it first.",
           name_of(given).c_str(), name_of(type.element).c_str());
    }
    if (is_read_only_ && !type.is_const) {
      fail("cohort: the array is read-only, but the View's elements are not const.");
    }
    if (reinterpret_cast<std::uintptr_t>(data()) % type.alignment != 0) {
      fail("cohort: the array is not aligned to %zu bytes, as the View's elements must be.",
           type.alignment);
    }
  }

  /// A stride that reaches no element may be anything, and becomes that of a dense array.
  Shape checked_shape(std::size_t rank, std::size_t (*fixed_extent)(std::size_t)) const {
    if (tensor_.ndim != static_cast<int>(rank)) {
      fail("cohort: the array's rank is %d, but the View's is %zu.", tensor_.ndim, rank);
    }
    Shape shape;
    shape.rank = rank;
    std::size_t dense = 1;
    for (std::size_t r = rank; r-- > 0;) {
      shape.extent[r] = static_cast<std::size_t>(tensor_.shape[r]);
      shape.stride[r] = dense;
      dense *= shape.extent[r];
      if (fixed_extent(r) != 0 && fixed_extent(r) != shape.extent[r]) {
        fail("cohort: the array's extent %zu is %zu, but the View's type fixes it at %zu.", r,
             shape.extent[r], fixed_extent(r));
      }
    }
    for (std::size_t r = 0; r != rank && dense != 0 && tensor_.strides != nullptr; ++r) {
      if (shape.extent[r] == 1) continue;
      if (tensor_.strides[r] < 0) {
        fail("cohort: the array's stride %zu is negative, which no layout allows. Copy it first.",
             r);
      }
      shape.stride[r] = static_cast<std::size_t>(tensor_.strides[r]);
    }
    return shape;
  }

  /// A left or right layout may have a gap after each contiguous run, and nowhere else.
  static std::size_t leading_stride(const Shape& shape, bool left) {
    const auto dimension = [&](std::size_t k) { return left ? k : shape.rank - 1 - k; };
    const std::size_t run = shape.extent[dimension(0)];
    std::size_t leading = run;
    std::size_t runs = 1;
    bool fits = run == 1 || shape.stride[dimension(0)] == 1;
    for (std::size_t k = 1; k < shape.rank; ++k) {
      const std::size_t r = dimension(k);
      if (shape.extent[r] == 1) continue;
      if (runs == 1) leading = larger(run, shape.stride[r]);
      fits = fits && shape.stride[r] == leading * runs;
      runs *= shape.extent[r];
    }
    if (run * runs == 0) return run;
    if (fits) return leading;
    Shape strides = shape;
    for (std::size_t r = 0; r != shape.rank; ++r) strides.extent[r] = shape.stride[r];
    fail(
        "cohort: the array's layout, with extents %s and strides %s, is not %s. Pass a copy in %s "
        "order, or give the View LayoutStride.",
        describe_extents(shape).c_str(), describe_extents(strides).c_str(),
        left ? "LayoutLeft" : "LayoutRight", left ? "Fortran" : "C");
  }

  /// Only a wait orders the lender's stream before every instance, and before host code.
  void wait_for_lender() {
    was_taken_ = true;
    if (device_type_ == kDLCPU) return;
    const std::string failure = wait_without_gil();
    if (!failure.empty()) fail("%s", failure.c_str());
  }

  void* data() const { return static_cast<char*>(tensor_.data) + tensor_.byte_offset; }

  Owner owner_;
  DLTensor tensor_{};
  /// For a tensor that no library has described.
  std::vector<std::int64_t> extents_and_strides_;
  int device_type_ = kDLCPU;
  bool is_read_only_ = false;
  bool was_taken_ = false;
};

}  // namespace cohort::detail::dlpack
