// BinSort: finds the order that groups keys by bin, and puts the rows of any Views in that order.
#pragma once

#include <cohort/algorithms/fenced.hpp>
#include <cohort/algorithms/sort/bin_ops.hpp>
#include <cohort/algorithms/sort/staging.hpp>
#include <cohort/backends/services/sort.hpp>

#include <algorithm>

namespace cohort {
namespace detail {

/// Each iteration sorts one bin. Equal keys stay in the order of their indices.
template <class Binned, class Size, bool OnGpu>
struct SortWithinBins {
  Binned keys;
  BinTables<Size> tables;

  COHORT_FUNCTION void operator()(std::int64_t bin) const {
    Size* const order = tables.order + tables.offsets[bin];
    const std::size_t count = tables.counts[bin];
    const auto before = [&](Size a, Size b) {
      return keys.before(static_cast<int>(a), static_cast<int>(b));
    };
    const SortItems<Size, KeysOnly> items{{order}, {}};
    if (count <= few_sort_items) return sort_serially(items, count, before);
    const auto ties_by_index = [&](Size a, Size b) {
      return before(a, b) || (!before(b, a) && a < b);
    };
    if constexpr (OnGpu) {
      sort_serially(items, count, ties_by_index);
    } else {
      COHORT_IF_ON_HOST((std::sort(order, order + count, ties_by_index);))
    }
  }
};

/// Gathers rows into `packed`, or copies them back. A GPU packs by column, to coalesce.
template <class T, std::size_t Rank, class Size, bool OnGpu>
struct MoveRows {
  using is_cohort_kernel = void;
  T* data;
  Shape shape;
  T* packed;
  std::size_t rows;
  std::size_t columns;
  /// Null for the copy back.
  const Size* order;
  std::size_t first_key;

  COHORT_FUNCTION void operator()(std::int64_t item) const {
    const auto row = static_cast<std::size_t>(item);
    T* next = packed + (OnGpu ? row : row * columns);
    if (order != nullptr) {
      move<true, 1>(data + (order[row] - first_key) * shape.stride[0], next);
    } else {
      move<false, 1>(data + row * shape.stride[0], next);
    }
  }

  COHORT_ANY_CALLEE
  template <bool Gathers, std::size_t R>
  COHORT_FORCEINLINE void move(T* element, T*& next) const {
    if constexpr (R == Rank) {
      (Gathers ? *next : *element) = Gathers ? *element : *next;
      next += OnGpu ? rows : 1;
    } else {
      for (std::size_t i = 0; i < shape.extent[R]; ++i) {
        move<Gathers, R + 1>(element + i * shape.stride[R], next);
      }
    }
  }
};

}  // namespace detail

/// `BinOp` has `max_bins()`, `bin(keys, i)`, and `operator()(keys, i, j)` for the order in a bin.
/// Calls without an instance wait for all earlier work and then for their own.
template <class KeyView, class BinOp, class Space = typename KeyView::device_type,
          class SizeType = typename KeyView::execution_space::size_type>
class BinSort {
 public:
  using exec_space = typename Space::execution_space;
  using bin_op_type = BinOp;
  using size_type = SizeType;
  using value_type = SizeType;
  using offset_type = View<SizeType*, Space>;
  using bin_count_type = View<const int*, Space>;
  using const_key_view_type = typename KeyView::const_type;

  BinSort() = default;

  /// Takes the keys from `begin` up to `end`, and throws if those are out of range or there is no
  /// bin.
  BinSort(const const_key_view_type& keys, int begin, int end, const BinOp& op,
          bool sort_within_bins = false)
      : keys_{keys, op, begin, detail::checked_bin_count(op.max_bins())},
        sort_within_bins_(sort_within_bins) {
    detail::check_sort_range("BinSort", keys.label(), begin, end, keys.extent(0));
    const auto memory = detail::memory_near<typename offset_type::memory_space>(keys.data());
    order_ =
        offset_type(view_alloc(memory, WithoutInitializing, "cohort::BinSort order"), end - begin);
    offsets_ =
        offset_type(view_alloc(memory, WithoutInitializing, "cohort::BinSort offsets"), keys_.bins);
    counts_ = Counts(view_alloc(memory, WithoutInitializing, "cohort::BinSort counts"), keys_.bins);
  }

  BinSort(const const_key_view_type& keys, const BinOp& op, bool sort_within_bins = false)
      : BinSort(keys, 0, detail::checked_key_count(keys.extent(0)), op, sort_within_bins) {}

  /// A constructor runs no kernel, so the instance has nothing to do.
  template <AnyExecutionSpace Execution>
  BinSort(const Execution& /*instance*/, const const_key_view_type& keys, int begin, int end,
          const BinOp& op, bool sort_within_bins = false)
      : BinSort(keys, begin, end, op, sort_within_bins) {}

  template <AnyExecutionSpace Execution>
  BinSort(const Execution& /*instance*/, const const_key_view_type& keys, const BinOp& op,
          bool sort_within_bins = false)
      : BinSort(keys, op, sort_within_bins) {}

  /// Reads the keys as they are now. It may be called again after they change.
  template <AnyExecutionSpace Execution>
  void create_permute_vector(const Execution& instance) {
    require_access<Execution, typename KeyView::memory_space>();
    if (!counts_.is_allocated()) {
      detail::fail("cohort: this BinSort has no keys. Construct it from keys and a BinOp.");
    }
    detail::require_on_gpu_of(instance, order_.data(), "BinSort");
    detail::keep_views_of(*this);
    const detail::BinTables<SizeType> tables{order_.data(), offsets_.data(), counts_.data()};
    detail::sort_into_bins(instance, keys_, order_.size(), tables);
    if (sort_within_bins_) {
      detail::for_each_index(
          "cohort::BinSort", instance, counts_.size(),
          detail::SortWithinBins<Binned, SizeType, detail::runs_on_gpu<Execution>>{keys_, tables});
    }
    has_order_ = true;
  }

  void create_permute_vector() {
    detail::run_fenced<exec_space>([&](const auto& instance) { create_permute_vector(instance); },
                                   order_.data());
  }

  /// Reorders rows `begin` to `end` of a View of any rank. Row `begin` belongs to the first key.
  /// Throws before create_permute_vector, and unless the View has those rows, one for each key.
  template <AnyExecutionSpace Execution, AnyStridedView V>
  void sort(const Execution& instance, const V& array, int begin, int end) const {
    using Values = detail::ViewBase<V>;
    using T = typename Values::value_type;
    const Values& values = array;
    static_assert(Values::traits::rank > 0 && !std::is_const_v<T>,
                  "cohort: BinSort::sort takes a View of rank 1 or more that is not const");
    require_access<Execution, typename Values::memory_space>();
    // Programs pass the Views of fields that they have not allocated.
    if (values.extent(0) == 0) return;
    check_rows(values.label(), begin, end, values.extent(0));

    constexpr const char* label = "cohort::BinSort::sort";
    constexpr bool on_gpu = detail::runs_on_gpu<Execution>;
    const std::size_t rows = order_.size();
    const std::size_t columns = values.size() / values.extent(0);
    if (rows == 0 || columns == 0) return;
    detail::keep_views_of(values);
    detail::keep_views_of(order_);
    detail::with_array<T>(instance, rows * columns, label, [&](void* memory) {
      detail::MoveRows<T, Values::traits::rank, SizeType, on_gpu> move{
          values.data() + begin * values.stride(0),
          detail::shape_of(values),
          static_cast<T*>(memory),
          rows,
          columns,
          order_.data(),
          static_cast<std::size_t>(keys_.first)};
      detail::for_each_index(label, instance, rows, move);
      move.order = nullptr;
      detail::for_each_index(label, instance, rows, move);
    });
  }

  /// A DynamicView is reordered through a copy.
  template <AnyExecutionSpace Execution, detail::IndexedArray V>
  void sort(const Execution& instance, const V& array, int begin, int end) const {
    if (array.extent(0) == 0) return;
    check_rows(array.label(), begin, end, array.extent(0));
    detail::change_as_view(instance, array, begin, end,
                           [&](const auto& copy) { this->sort(instance, copy); });
  }

  template <AnyExecutionSpace Execution, detail::SortableArray V>
  void sort(const Execution& instance, const V& values) const {
    sort(instance, values, 0, order_.extent_int(0));
  }

  /// Any of the above, without an instance.
  template <detail::SortableArray V, class... Bounds>
  void sort(const V& values, Bounds... bounds) const {
    detail::run_fenced<exec_space>(
        [&](const exec_space& instance) { sort(instance, values, bounds...); }, order_.data());
  }

  /// The index of the key that comes i-th.
  COHORT_FUNCTION offset_type get_permute_vector() const { return order_; }
  /// Where each bin starts in the permute vector.
  COHORT_FUNCTION offset_type get_bin_offsets() const { return offsets_; }
  COHORT_FUNCTION bin_count_type get_bin_count() const { return counts_; }

 private:
  using Binned = detail::BinnedKeys<const_key_view_type, BinOp>;
  using Counts = View<int*, Space>;

  template <class Execution, class Memory>
  static void require_access() {
    static_assert(SpaceAccessibility<Execution, Memory>::accessible &&
                      SpaceAccessibility<Execution, typename Space::memory_space>::accessible,
                  "cohort: the execution space must reach the BinSort's space, keys and values");
  }

  void check_rows(const std::string& label, int begin, int end, std::size_t extent) const {
    if (!has_order_) {
      detail::fail("cohort: BinSort::sort has no order yet. Call create_permute_vector first.");
    }
    detail::check_sort_range("BinSort::sort", label, begin, end, extent);
    if (end - begin != order_.extent_int(0)) {
      detail::fail(
          "cohort: BinSort::sort was given %d rows of View \"%s\" for %zu keys. Give a range with "
          "one row for each key.",
          end - begin, label.c_str(), order_.size());
    }
  }

  Binned keys_{};
  offset_type order_;
  offset_type offsets_;
  Counts counts_;
  bool sort_within_bins_ = false;
  bool has_order_ = false;
};

}  // namespace cohort
