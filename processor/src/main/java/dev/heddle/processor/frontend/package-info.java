/** From Java to kernel IR: {@code syntax} translates members to functions, and {@code inline} makes one body of them. */
package dev.heddle.processor.frontend;
