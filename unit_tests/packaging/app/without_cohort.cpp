#include "report.hpp"

static_assert(__cplusplus == 201703L, "A target that does not link Cohort keeps its standard.");

int main() { report(); }
