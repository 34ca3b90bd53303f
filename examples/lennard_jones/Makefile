# Building with plain Make and pkg-config:  make BACKEND=cuda
BACKEND ?= openmp
FLAGS ?= -O2

COMPILER_openmp = $(CXX) -x c++
COMPILER_pthreads = $(CXX) -x c++
COMPILER_cuda = nvcc -x cu
COMPILER_hip = hipcc -x hip

WEFTC := $(shell pkg-config --variable=weftc weft-$(BACKEND))
SOURCE_FLAGS := $(shell pkg-config --variable=host_cflags weft-$(BACKEND))
WEFT_FLAGS := $(shell pkg-config --cflags --libs weft-$(BACKEND))

lennard_jones-$(BACKEND): lennard_jones.$(BACKEND).cpp
	$(COMPILER_$(BACKEND)) $(FLAGS) $< -o $@ $(WEFT_FLAGS)

%.$(BACKEND).cpp: %.cpp
	$(WEFTC) --backend=$(BACKEND) $< -o $@ --depfile=$@.d -- $(SOURCE_FLAGS)

-include lennard_jones.$(BACKEND).cpp.d
