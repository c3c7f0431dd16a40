/* Nothing in the program ever unwinds the stack, so its unwinding tables (200 kB) are left out.
   Those of the start-up files stay, because the start-up code reads them. */
SECTIONS { /DISCARD/ : { *(EXCLUDE_FILE(*crt*.o) .eh_frame) } } INSERT AFTER .text;
