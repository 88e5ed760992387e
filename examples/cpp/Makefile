ADAPTER = ../../adapters/compatcheck.hpp

# The adapter counts coverage on Linux, from GCC 12 and clang 13. Elsewhere the game is built without.
MACROS = $(shell $(CXX) -std=c++17 -E -dM -x c++ $(ADAPTER) 2>/dev/null | grep -o -e COMPATCHECK_UNCOUNTED -e __clang__)
FOR_CLANG = ,no-prune
COVERAGE = -g -fsanitize-coverage=trace-pc$(if $(filter __clang__,$(MACROS)),$(FOR_CLANG))

# Without optimisation, which keeps the build quick and the lines exact.
build/%: %.cpp $(ADAPTER)
	mkdir -p build
	$(CXX) -std=c++17 -Wall -Wextra $(if $(filter COMPATCHECK_UNCOUNTED,$(MACROS)),$(COVERAGE)) -I../../adapters -o $@ $<
