// The Python object that a returned View becomes, from which any library makes its own array.
#pragma once

#include <cohort/python/dlpack_terms.hpp>

#include <algorithm>
#include <cstdint>
#include <string>

namespace cohort::detail::dlpack {

/// A View with its type erased.
struct Exported {
  Owner owner;
  void* data;
  ArrayType type;
  Shape shape;
};

struct ViewObject {
  PyObject header;
  Exported* view;
  /// Null, or the object that owns the memory.
  PyObject* parent;
};

inline const Exported& exported(PyObject* self) {
  return *reinterpret_cast<ViewObject*>(self)->view;
}

/// One use of __dlpack__. It keeps the ViewObject alive until the consumer gives it back.
template <class Managed>
struct Lent {
  static constexpr const char* name =
      std::is_same_v<Managed, DLManagedTensor> ? "dltensor" : "dltensor_versioned";

  Managed managed{};
  PyObject* source = nullptr;
  std::int64_t extents[max_rank] = {};
  std::int64_t strides[max_rank] = {};

  /// `managed` comes with any fields that only its own version has.
  static PyObject* capsule(PyObject* source, DLDevice device, const Managed& managed) {
    const Exported& view = exported(source);
    auto* const lent = new Lent{managed, source};
    Py_IncRef(source);
    std::copy_n(view.shape.extent, view.shape.rank, lent->extents);
    std::copy_n(view.shape.stride, view.shape.rank, lent->strides);
    const auto rank = static_cast<int>(view.shape.rank);
    lent->managed.dl_tensor =
        DLTensor{view.data, device, rank, view.type.element, lent->extents, lent->strides, 0};
    lent->managed.manager_ctx = lent;
    lent->managed.deleter = give_back;
    PyObject* const result = PyCapsule_New(&lent->managed, name, [](PyObject* dying) {
      // A consumer renames the capsule.
      if (PyCapsule_IsValid(dying, name) == 0) return;
      give_back(static_cast<Managed*>(PyCapsule_GetPointer(dying, name)));
    });
    if (result == nullptr) give_back(&lent->managed);
    return result;
  }

  /// Any thread may call it, even after the interpreter has ended.
  static void give_back(Managed* managed) {
    const std::unique_ptr<Lent> lent(static_cast<Lent*>(managed->manager_ctx));
    if (Py_IsInitialized() == 0) return;
    const PyGILState_STATE before = PyGILState_Ensure();
    Py_DecRef(lent->source);
    PyGILState_Release(before);
  }
};

inline PyObject* raise_error(PyObject* kind, const std::string& message) {
  PyErr_SetString(kind, message.c_str());
  return nullptr;
}

/// A View does not know which instances have written to it, so all are waited for.
inline bool wait_or_raise() {
  const std::string failure = wait_without_gil();
  if (!failure.empty()) raise_error(PyExc_RuntimeError, failure);
  return failure.empty();
}

inline PyObject* get_dlpack(PyObject* self, PyObject* arguments, PyObject* keywords) {
  const char* names[] = {"stream", "max_version", "dl_device", "copy", nullptr};
  PyObject *stream = Py_None, *version = Py_None, *wanted = Py_None, *copy = Py_None;
  if (PyArg_ParseTupleAndKeywords(arguments, keywords, "|$OOOO", const_cast<char**>(names), &stream,
                                  &version, &wanted, &copy) == 0) {
    return nullptr;
  }
  const ArrayType& type = exported(self).type;
  DLDevice device = device_of(type);
  int major = 0, minor = 0, device_type = device.device_type, id = device.device_id;
  if ((version != Py_None && PyArg_Parse(version, "(ii)", &major, &minor) == 0) ||
      (wanted != Py_None && PyArg_Parse(wanted, "(ii)", &device_type, &id) == 0)) {
    return nullptr;
  }
  if (device_type == kDLCPU && type.memory != MemoryKind::device) device = {kDLCPU, id};
  if (copy == Py_True || device_type != device.device_type || id != device.device_id) {
    return raise_error(PyExc_BufferError,
                       "cohort: a View on " + name_of_device(device.device_type, device.device_id) +
                           " is shared as it is. Copy or move the array that you make of it.");
  }
  // The consumer passes -1 to say that it orders the work itself.
  const Object no_wait(PyLong_FromLong(-1));
  if (PyObject_RichCompareBool(stream, no_wait.get(), Py_EQ) != 1 && !wait_or_raise()) {
    return nullptr;
  }
#ifdef DLPACK_MAJOR_VERSION
  if (major >= DLPACK_MAJOR_VERSION) {
    DLManagedTensorVersioned managed{};
    managed.version = {DLPACK_MAJOR_VERSION, 0};
    managed.flags = type.is_const ? DLPACK_FLAG_BITMASK_READ_ONLY : 0;
    return Lent<DLManagedTensorVersioned>::capsule(self, device, managed);
  }
#endif
  if (type.is_const) {
    return raise_error(PyExc_BufferError,
                       "cohort: a View of const is read-only, which takes DLPack 1.0 in both the "
                       "module and the consumer. On the host, use numpy.asarray.");
  }
  return Lent<DLManagedTensor>::capsule(self, device, {});
}

inline PyObject* get_dlpack_device(PyObject* self, PyObject* /*none*/) {
  const DLDevice device = device_of(exported(self).type);
  return Py_BuildValue("(ii)", static_cast<int>(device.device_type), device.device_id);
}

inline PyObject* tuple_of(const std::size_t* values, std::size_t count, std::size_t scale = 1) {
  PyObject* const tuple = PyTuple_New(static_cast<Py_ssize_t>(count));
  for (std::size_t i = 0; i != count && tuple != nullptr; ++i) {
    PyTuple_SetItem(tuple, static_cast<Py_ssize_t>(i), PyLong_FromSize_t(values[i] * scale));
  }
  return tuple;
}

inline PyObject* get_shape(PyObject* self, void* /*closure*/) {
  return tuple_of(exported(self).shape.extent, exported(self).shape.rank);
}

inline PyObject* get_text(PyObject* self) {
  const Exported& view = exported(self);
  const std::string text = "<cohort.View " + in_quotes(label_of(view.owner.record())) + " " +
                           describe_extents(view.shape) + " " + name_of(view.type.element) +
                           " in " + view.type.memory_name + " memory>";
  return PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace");
}

/// Without it, numpy.asarray would quietly wrap the object as a scalar.
inline PyObject* get_array_interface(PyObject* self, void* /*closure*/) {
  const Exported& view = exported(self);
  const DLDataType element = view.type.element;
  if (view.type.memory == MemoryKind::device || element.code == kDLBfloat) {
    return raise_error(PyExc_TypeError, "cohort: NumPy cannot read " + name_of(element) + " in " +
                                            view.type.memory_name +
                                            " memory. Use another library's from_dlpack.");
  }
  if (!wait_or_raise()) return nullptr;
  const std::string type =
      format_text("%c%c%d", numpy_byte_order, numpy_kinds[element.code], element.bits / 8);
  // NumPy takes a null address to mean that the object has a buffer.
  void* const data = view.data != nullptr ? view.data : self;
  return Py_BuildValue("{sisssNsNs(NN)}", "version", 3, "typestr", type.c_str(), "shape",
                       get_shape(self, nullptr), "strides",
                       tuple_of(view.shape.stride, view.shape.rank, element.bits / 8), "data",
                       PyLong_FromVoidPtr(data), PyBool_FromLong(view.type.is_const ? 1 : 0));
}

inline void destroy_object(PyObject* self) {
  auto* const object = reinterpret_cast<ViewObject*>(self);
  PyTypeObject* const type = Py_TYPE(self);
  // Other libraries' streams may still use it, and memory that is freed in order would not wait.
  if (object->view->type.memory != MemoryKind::host) wait_or_warn();
  delete object->view;
  Py_DecRef(object->parent);
  PyObject_Free(self);
  Py_DecRef(reinterpret_cast<PyObject*>(type));
}

inline PyTypeObject* view_type() {
  static PyMethodDef methods[] = {
      {"__dlpack__", reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(get_dlpack)),
       METH_VARARGS | METH_KEYWORDS, nullptr},
      {"__dlpack_device__", get_dlpack_device, METH_NOARGS, nullptr},
      {}};
  static PyGetSetDef properties[] = {
      {"shape", get_shape, nullptr, nullptr, nullptr},
      {"__array_interface__", get_array_interface, nullptr, nullptr, nullptr},
      {}};
  static PyType_Slot parts[] = {{Py_tp_dealloc, reinterpret_cast<void*>(destroy_object)},
                                {Py_tp_repr, reinterpret_cast<void*>(get_text)},
                                {Py_tp_methods, methods},
                                {Py_tp_getset, properties},
                                {}};
  static PyType_Spec specification{"cohort.View", sizeof(ViewObject), 0,
                                   Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION, parts};
  static PyObject* const type = PyType_FromSpec(&specification);
  return reinterpret_cast<PyTypeObject*>(type);
}

/// A new reference, or null with a Python exception set. `may_refer` is the binding's promise that
/// memory which the View does not own outlives the result, or lives as long as `parent`.
template <class V>
PyObject* to_python(const V& view, bool may_refer, PyObject* parent) {
  const Owner owner(ViewAccess::state(view).share());
  const bool owns = is_counted(owner.record());
  if (!owns && !may_refer && view.size() != 0) {
    return raise_error(PyExc_TypeError,
                       "cohort: the returned View does not own its memory. Return one that does, "
                       "or choose the return policy reference or reference_internal.");
  }
  if (view.data() == nullptr && view.size() != 0) {
    return raise_error(PyExc_TypeError, "cohort: the returned View has no memory.");
  }
  auto contents = std::make_unique<Exported>(
      Exported{owner, const_cast<typename V::non_const_value_type*>(view.data()),
               array_type_of<V>(view.data()), shape_of(view)});
  ViewObject* const object = PyObject_New(ViewObject, view_type());
  if (object == nullptr) return nullptr;
  object->view = contents.release();
  object->parent = owns ? nullptr : parent;
  Py_IncRef(object->parent);
  return &object->header;
}

}  // namespace cohort::detail::dlpack
