// What a program's own callbacks hear. standalone/profiling_test.cpp has a tool's library.
#include <cohort/containers/dual_view.hpp>
#include <cohort/core/tools/callbacks.hpp>
#include <cohort/core/tools/categorical_tuner.hpp>
#include <cohort/core/tools/device_id.hpp>
#include <cohort/core/tools/events.hpp>

#include "support.hpp"

#include <utility>

namespace cohort::test {
namespace callbacks_test {

namespace tools = kokkos_tools;
namespace hooks = kokkos_tools::experimental;
using testing::ElementsAre;
using testing::IsEmpty;

std::vector<std::string> events;
std::uint32_t last_device = 0;

std::vector<std::string> heard() { return std::exchange(events, {}); }

void hear_name(const char* name) { events.emplace_back(name); }

void hear_begin(const char* name, std::uint32_t device, std::uint64_t* id) {
  events.emplace_back(name);
  last_device = device;
  *id = 7;
}

void hear_end(std::uint64_t id) { events.push_back("end " + std::to_string(id)); }

class Callbacks : public testing::Test {
  void SetUp() override {
    before_ = hooks::get_callbacks();
    hooks::set_callbacks({});
    events.clear();
  }
  void TearDown() override { hooks::set_callbacks(before_); }

  hooks::EventSet before_{};
};

struct Idle {
  COHORT_FUNCTION void operator()(int /*i*/) const {}
};

TEST_F(Callbacks, FencesAndKernelsSayWhichInstanceTheyAreOn) {
  const Space instance = Space::create();
  hooks::set_begin_fence_callback(hear_begin);
  hooks::set_end_fence_callback(hear_end);
  hooks::set_begin_parallel_for_callback(hear_begin);

  instance.fence("mine");
  const hooks::ExecutionSpaceIdentifier where = hooks::identifier_from_devid(last_device);
  EXPECT_EQ(where.type, hooks::DeviceTypeTraits<Space>::id);
  EXPECT_EQ(where.instance_id, instance.impl_instance_id());
  EXPECT_EQ(static_cast<int>(where.device_id), on_gpu ? device_id() : 0);

  fence("all");
  EXPECT_EQ(hooks::identifier_from_devid(last_device).instance_id, 0U);
  parallel_for("kernel", RangePolicy<>(instance, 0, 1), Idle{});
  EXPECT_EQ(last_device, hooks::device_id(instance));
  Serial().fence();
  EXPECT_EQ(last_device, 1U);
  EXPECT_THAT(heard(), ElementsAre("mine", "end 7", "all", "end 7", "kernel",
                                   "Kokkos::Serial::fence: Unnamed Instance Fence", "end 7"));
}

TEST_F(Callbacks, ACopyNamesBothEndsAndItsBytes) {
  const View<int*, HostSpace> to("to", 5), from("from", 5);
  const View<int, HostSpace> one("one");
  hooks::set_begin_deep_copy_callback([](tools::SpaceHandle space, const char* to_label,
                                         const void* /*to*/, tools::SpaceHandle /*from_space*/,
                                         const char* from_label, const void* /*from*/,
                                         std::uint64_t bytes) {
    events.push_back(std::string(space.name) + " " + to_label + " = " + from_label + " " +
                     std::to_string(bytes));
  });
  hooks::set_end_deep_copy_callback([] { events.emplace_back("end"); });
  int value = 0;
  deep_copy(to, from);
  deep_copy(to, 3);
  deep_copy(value, one);
  EXPECT_THAT(heard(), ElementsAre("Host to = from 20", "end", "Host to = Scalar 20", "end",
                                   "Host Scalar = one 4", "end"));
}

TEST_F(Callbacks, OnlyAViewThatIsInitializedIsAKernel) {
  hooks::set_begin_parallel_for_callback(hear_begin);
  const View<int*> raw(view_alloc("raw", WithoutInitializing), 3), zeroed("zeroed", 3);
  EXPECT_THAT(heard(), ElementsAre("Kokkos::View::initialization [zeroed] via memset"));
}

TEST_F(Callbacks, ADualViewReportsItsChangesAndTheSyncsThatCopy) {
  if (!on_gpu) GTEST_SKIP() << "A host's DualView has one side.";
  DualView<int*> both("both", 3);
  hooks::set_dual_view_modify_callback(
      [](const char* /*label*/, const void* /*data*/, bool device) {
        events.emplace_back(device ? "device changed" : "host changed");
      });
  hooks::set_dual_view_sync_callback([](const char* label, const void* /*data*/, bool device) {
    events.push_back(label + std::string(device ? " to device" : " to host"));
  });
  both.modify_host();
  both.sync_device();
  both.sync_device();
  EXPECT_THAT(heard(), ElementsAre("host changed", "both to device"));
}

TEST_F(Callbacks, ASectionKeepsTheIdThatItWasGiven) {
  hooks::set_create_profile_section_callback([](const char* name, std::uint32_t* id) {
    events.emplace_back(name);
    *id = 4;
  });
  hooks::set_start_profile_section_callback([](std::uint32_t id) { hear_end(10 + id); });
  hooks::set_stop_profile_section_callback([](std::uint32_t id) { hear_end(20 + id); });
  hooks::set_destroy_profile_section_callback([](std::uint32_t id) { hear_end(30 + id); });
  {
    const tools::ProfilingSection section("solve");
    section.start();
    section.stop();
  }
  EXPECT_THAT(heard(), ElementsAre("solve", "end 14", "end 24", "end 34"));
}

TEST_F(Callbacks, APauseHidesEventsButAnEarlierBlockIsStillReleased) {
  hooks::set_profile_event_callback(hear_name);
  hooks::set_deallocate_data_callback([](tools::SpaceHandle /*space*/, const char* label,
                                         const void* /*data*/,
                                         std::uint64_t /*bytes*/) { hear_name(label); });
  View<int> before("before");
  hooks::pause_tools();
  EXPECT_FALSE(tools::profileLibraryLoaded());
  tools::markEvent("hidden");
  View<int> during("during");
  hooks::resume_tools();
  EXPECT_THAT(heard(), IsEmpty());

  tools::markEvent("shown");
  before = during = {};
  EXPECT_THAT(heard(), ElementsAre("shown", "before"));
}

std::int64_t tools_answer = 0;

void answer_request(std::size_t /*context*/, std::size_t input_count,
                    const hooks::VariableValue* inputs, std::size_t /*output_count*/,
                    hooks::VariableValue* outputs) {
  for (std::size_t i = 0; i < input_count; ++i) hear_name(inputs[i].value.string_value);
  events.push_back("of " + std::to_string(outputs->metadata->candidates.set.size));
  outputs->value.int_value = tools_answer;
}

TEST_F(Callbacks, ATuningToolSeesTheInputsOfOpenContextsAndMakesTheChoice) {
  auto tuner = hooks::make_categorical_tuner("letter", std::vector{'a', 'b', 'c'});
  EXPECT_EQ(tuner.begin(), 'a');
  tuner.end();

  hooks::set_request_output_values_callback(answer_request);
  hooks::VariableInfo text{};
  text.type = kokkos_value_string;
  const std::string long_name(100, 'x');
  auto input = hooks::make_variable_value(hooks::declare_input_type("mesh", text), long_name);
  const std::size_t outer = hooks::get_new_context_id();
  hooks::begin_context(outer);
  hooks::set_input_values(outer, 1, &input);
  tools_answer = 2;
  EXPECT_EQ(tuner.begin(), 'c');
  tuner.end();
  hooks::end_context(outer);

  tools_answer = 3;
  EXPECT_THAT([&] { tuner.begin(); }, throws_error_with("number 3", "list of 3"));
  EXPECT_THAT(heard(), ElementsAre(long_name.substr(0, 63), "of 3", "of 3"));
  EXPECT_THAT([] { hooks::make_categorical_tuner("none", std::vector<char>()); },
              throws_error_with("\"none\" has no choices"));
}

}  // namespace callbacks_test
}  // namespace cohort::test
