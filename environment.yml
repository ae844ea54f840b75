name: gpuassay
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Toolchain. The old sysroot lets the binary run on any distribution with glibc 2.28 or newer.
  - gxx_linux-64=14.3.0
  - sysroot_linux-64=2.28
  - cmake=4.3.3
  - ninja=1.13.2
  - nodejs=26.10.0  # Fetches the plotting library that HTML reports carry.
  # WebGPU, and a software Vulkan device for machines with no GPU.
  - wgpu-native=27.0.4.0
  - webgpu-headers=0.0.0.2024.11.12.bac5208
  - libvulkan-loader=1.4.341.0
  - libvulkan-headers=1.4.341.0
  - mesa-lavapipe=26.2.3
  # Libraries.
  - cli11=2.6.2
  - fmt=12.1.0
  - nlohmann_json=3.12.0
  - inja=3.5.0
  - tomlplusplus=3.3.0
  - fast_float=8.1.0
  - zlib=1.3.2
  - expat=2.8.5
  - lodepng=20220109
  - gtest=1.17.0
  - rapidcheck=2023.4.13
