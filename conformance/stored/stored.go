// Package stored judges and dissects one stored stream of any format in the table.
package stored
