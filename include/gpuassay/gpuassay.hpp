#pragma once

#include "gpuassay/adapter.hpp"
#include "gpuassay/batch.hpp"
#include "gpuassay/buffer.hpp"
#include "gpuassay/context.hpp"
#include "gpuassay/error.hpp"
#include "gpuassay/histogram.hpp"
#include "gpuassay/matmul.hpp"
#include "gpuassay/reduce.hpp"
#include "gpuassay/scan.hpp"
#include "gpuassay/self_check.hpp"
#include "gpuassay/sort.hpp"
#include "gpuassay/spmv.hpp"
