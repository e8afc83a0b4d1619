/** AMD GPUs. JavaCPP has no binding of HIP, so its functions are called through JavaCPP's libffi. */
package dev.heddle.runtime.hip;
