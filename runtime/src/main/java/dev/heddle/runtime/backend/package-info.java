/** What a kind of device implements, and the checked, resolved values that it is handed. */
package dev.heddle.runtime.backend;
