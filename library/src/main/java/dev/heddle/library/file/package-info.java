/** How {@code Npy} and {@code Vtk} stream grids to and from files. It is not for users, and may change in any release. */
package dev.heddle.library.file;
