/** Users' arrays, buffers and values, checked and presented to backends. */
package dev.heddle.runtime.host;
