/** Any device of OpenCL 1.2 or later, through JavaCPP's binding. Programs are built from source at first use. */
package dev.heddle.runtime.opencl;
