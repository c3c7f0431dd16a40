int vitrine_main(int count, char **arguments);

int main(int count, char **arguments) { return vitrine_main(count, arguments); }
