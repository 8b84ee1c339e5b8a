int lab_by_hand(void);
int wrapper(void) { return lab_by_hand(); }
