package org.einsum4j.internal.cuda;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO;
import static jcuda.driver.CUjit_option.CU_JIT_ERROR_LOG_BUFFER;
import static jcuda.driver.CUjit_option.CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES;
import static jcuda.driver.CUresult.CUDA_ERROR_NO_DEVICE;
import static jcuda.driver.CUresult.CUDA_ERROR_OUT_OF_MEMORY;
import static jcuda.driver.CUresult.CUDA_SUCCESS;

import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntSupplier;
import jcuda.CudaException;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;
import jcuda.driver.JITOptions;
import org.einsum4j.DeviceException;
import org.jspecify.annotations.Nullable;

/**
 * The real driver, and the only class that uses JCuda. It works in each device's primary context,
 * on the default stream, which keeps the work of all threads in order.
 */
final class JCudaBinding implements Driver {
  /** The oldest architecture that the PTX is written for. */
  private static final int OLDEST_CAPABILITY = 5;

  private static final int JIT_LOG_BYTES = 16_384;

  /** Every result code of the driver's is below this. */
  private static final int RESULT_CODES = 1000;

  private final Map<Integer, CUcontext> contexts = new ConcurrentHashMap<>();

  @Override
  public int deviceCount() {
    int result = result(() -> JCudaDriver.cuInit(0));
    if (result == CUDA_ERROR_NO_DEVICE) {
      return 0;
    }
    check("starting NVIDIA's driver", result);
    int[] count = new int[1];
    check("counting GPUs", result(() -> JCudaDriver.cuDeviceGetCount(count)));
    return count[0];
  }

  @Override
  public Hardware open(int device) {
    String action = "opening cuda:" + device;
    CUdevice handle = new CUdevice();
    byte[] name = new byte[256];
    long[] memory = new long[1];
    check(action, result(() -> JCudaDriver.cuDeviceGet(handle, device)));
    check(action, result(() -> JCudaDriver.cuDeviceGetName(name, name.length, handle)));
    check(action, result(() -> JCudaDriver.cuDeviceTotalMem(memory, handle)));
    Hardware hardware =
        new Hardware(
            text(name),
            attribute(action, handle, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
            memory[0],
            attribute(action, handle, CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO),
            attribute(action, handle, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR));
    if (hardware.capability() < OLDEST_CAPABILITY) {
      throw new DeviceException(
          ("cuda:" + device + " (" + hardware.name() + ") is too old: the kernels need")
              + (" compute capability " + OLDEST_CAPABILITY + ".0"));
    }
    CUcontext context = new CUcontext();
    check(action, result(() -> JCudaDriver.cuDevicePrimaryCtxRetain(context, handle)));
    contexts.put(device, context);
    return hardware;
  }

  @Override
  public @Nullable Long allocate(int device, long bytes) {
    Address address = new Address();
    return fits(device, "allocating memory", () -> JCudaDriver.cuMemAlloc(address, bytes))
        ? address.value()
        : null;
  }

  @Override
  public void free(int device, long address) {
    // Results are ignored: both fail only in a context that an earlier error has ruined, which the
    // next operation reports, and throwing from a clean-up would hide that error.
    inContext(device, JCudaDriver::cuCtxSynchronize);
    inContext(device, () -> JCudaDriver.cuMemFree(at(address)));
  }

  @Override
  public void fillWithZeros(int device, long address, long bytes) {
    run(device, "clearing memory", () -> JCudaDriver.cuMemsetD8(at(address), (byte) 0, bytes));
  }

  // A copy pins its array, which can stall the collector, so neither direction starts one while
  // kernels are still running.

  @Override
  public void upload(int device, long address, Object array, long byteOffset, long bytes) {
    Pointer host = pointerTo(array).withByteOffset(byteOffset);
    synchronize(device);
    run(device, "copying from the heap", () -> JCudaDriver.cuMemcpyHtoD(at(address), host, bytes));
  }

  @Override
  public void download(int device, long address, Object array, long byteOffset, long bytes) {
    Pointer host = pointerTo(array).withByteOffset(byteOffset);
    synchronize(device);
    run(device, "copying to the heap", () -> JCudaDriver.cuMemcpyDtoH(host, at(address), bytes));
  }

  @Override
  public void copy(int fromDevice, long from, int toDevice, long to, long bytes) {
    CUcontext source = contexts.get(fromDevice);
    CUcontext target = contexts.get(toDevice);
    run(
        toDevice,
        "copying from cuda:" + fromDevice,
        () ->
            fromDevice == toDevice
                ? JCudaDriver.cuMemcpyDtoD(at(to), at(from), bytes)
                : JCudaDriver.cuMemcpyPeer(at(to), target, at(from), source, bytes));
  }

  @Override
  public @Nullable Object loadModule(int device, String ptx) {
    // A direct buffer, since an array would stay pinned for as long as the compiler runs. Its last
    // byte stays 0, and ends the text.
    ByteBuffer text = ByteBuffer.allocateDirect(ptx.length() + 1).put(0, ptx.getBytes(US_ASCII));
    Pointer image = Pointer.toBuffer(text);
    JITOptions options = new JITOptions(); // The driver overwrites the size, so it is not reused.
    options.putBytes(CU_JIT_ERROR_LOG_BUFFER, new byte[JIT_LOG_BYTES]);
    options.putInt(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, JIT_LOG_BYTES);
    CUmodule module = new CUmodule();
    int result = inContext(device, () -> JCudaDriver.cuModuleLoadDataJIT(module, image, options));
    if (result == CUDA_ERROR_OUT_OF_MEMORY) {
      return null;
    }
    if (result != CUDA_SUCCESS) {
      String log = text(options.getBytes(CU_JIT_ERROR_LOG_BUFFER));
      throw new DeviceException(
          ("cuda:" + device + " rejected a PTX module: " + describe(result) + "\n" + log).strip());
    }
    return module;
  }

  @Override
  public @Nullable Object function(int device, Object module, String name) {
    CUfunction function = new CUfunction();
    IntSupplier find = () -> JCudaDriver.cuModuleGetFunction(function, (CUmodule) module, name);
    return fits(device, "finding the kernel " + name, find) ? function : null;
  }

  @Override
  public void launch(int device, Object function, int blocks, int threads, long[] parameters) {
    Pointer table = Pointer.to(Pointer.to(parameters));
    run(
        device,
        "launching a kernel",
        () ->
            JCudaDriver.cuLaunchKernel(
                (CUfunction) function, blocks, 1, 1, threads, 1, 1, 0, null, table, null));
  }

  @Override
  public void synchronize(int device) {
    run(device, "running a kernel", JCudaDriver::cuCtxSynchronize);
  }

  private void run(int device, String action, IntSupplier call) {
    check(device, action, inContext(device, call));
  }

  /** As {@link #run}, but gives false where the device has no room. */
  private boolean fits(int device, String action, IntSupplier call) {
    int result = inContext(device, call);
    if (result == CUDA_ERROR_OUT_OF_MEMORY) {
      return false;
    }
    check(device, action, result);
    return true;
  }

  /**
   * A context belongs to an operating system thread, and the caller may have one of its own. The
   * call must not block in Java, or a virtual thread could go on from another carrier.
   */
  private int inContext(int device, IntSupplier call) {
    CUcontext context = contexts.get(device);
    CUcontext popped = new CUcontext();
    int pushed = result(() -> JCudaDriver.cuCtxPushCurrent(context));
    if (pushed != CUDA_SUCCESS) {
      return pushed;
    }
    try {
      return result(call);
    } finally {
      result(() -> JCudaDriver.cuCtxPopCurrent(popped));
    }
  }

  /** A call's code, even if other code in this JVM has told JCuda to throw its name instead. */
  private static int result(IntSupplier call) {
    try {
      return call.getAsInt();
    } catch (CudaException e) {
      for (int code = 1; code < RESULT_CODES; code++) {
        if (CUresult.stringFor(code).equals(e.getMessage())) {
          return code;
        }
      }
      return CUresult.CUDA_ERROR_UNKNOWN;
    }
  }

  private static int attribute(String action, CUdevice device, int attribute) {
    int[] value = new int[1];
    check(action, result(() -> JCudaDriver.cuDeviceGetAttribute(value, attribute, device)));
    return value[0];
  }

  private static void check(int device, String action, int result) {
    if (result != CUDA_SUCCESS) {
      check(action + " on cuda:" + device, result);
    }
  }

  private static void check(String action, int result) {
    if (result != CUDA_SUCCESS) {
      throw new DeviceException(action + " failed: " + describe(result));
    }
  }

  private static String describe(int result) {
    return CUresult.stringFor(result) + " (" + result + ")";
  }

  private static String text(byte[] terminated) {
    String text = new String(terminated, US_ASCII) + '\0';
    return text.substring(0, text.indexOf('\0'));
  }

  private static CUdeviceptr at(long address) {
    return new CUdeviceptr().withByteOffset(address);
  }

  private static Pointer pointerTo(Object array) {
    if (array instanceof float[] floats) {
      return Pointer.to(floats);
    } else if (array instanceof double[] doubles) {
      return Pointer.to(doubles);
    } else if (array instanceof int[] ints) {
      return Pointer.to(ints);
    } else if (array instanceof long[] longs) {
      return Pointer.to(longs);
    } else if (array instanceof short[] shorts) {
      return Pointer.to(shorts);
    }
    return Pointer.to((byte[]) array);
  }

  /** JCuda shows an address only to subclasses. */
  private static final class Address extends CUdeviceptr {
    long value() {
      return getNativePointer();
    }
  }
}
