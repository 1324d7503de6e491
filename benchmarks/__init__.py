"""Speed and memory, each beside its baseline in the same run. Start with: python run.py benchmarks"""
