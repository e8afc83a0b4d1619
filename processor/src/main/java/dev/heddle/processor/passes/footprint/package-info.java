/** Works out where a kernel reads its arrays, in terms of its indices, scalars and lengths. */
package dev.heddle.processor.passes.footprint;
