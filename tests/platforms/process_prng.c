// Stands in for bcryptprimitives.dll, which Wine 8 lacks. Rust's standard library needs this much.

#include <windows.h>

BOOLEAN NTAPI SystemFunction036(void *buffer, ULONG length);  // RtlGenRandom

BOOL WINAPI ProcessPrng(BYTE *buffer, SIZE_T length) {
  return SystemFunction036(buffer, (ULONG)length);
}
