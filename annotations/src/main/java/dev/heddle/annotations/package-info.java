/** The annotations that make a kernel of a static method which computes one element from ordinary arrays. */
package dev.heddle.annotations;
