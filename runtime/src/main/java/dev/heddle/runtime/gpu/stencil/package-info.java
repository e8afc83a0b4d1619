/** Plans the launches of stencils and their steps. */
package dev.heddle.runtime.gpu.stencil;
