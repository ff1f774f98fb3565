"""What a study predicts. Each outcome supplies its gene test and its Effect node to the one chain."""
