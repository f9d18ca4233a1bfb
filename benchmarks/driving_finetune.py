"""Fine-tune a small chat model on the file that `signalctl driving export-chat` writes. Needs `transformers`.

python benchmarks/driving_finetune.py HuggingFaceTB/SmolLM2-135M-Instruct chat.jsonl tuned/
"""

import argparse
import json
import random
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("model")
parser.add_argument("examples", type=Path)
parser.add_argument("out", type=Path)
parser.add_argument("--epochs", type=int, default=2)
arguments = parser.parse_args()

random.seed(1)
torch.manual_seed(1)
tokenizer = AutoTokenizer.from_pretrained(arguments.model)
model = AutoModelForCausalLM.from_pretrained(arguments.model, dtype=torch.float32).train()
model.get_input_embeddings().requires_grad_(False)
chats = [json.loads(line)["messages"] for line in arguments.examples.read_text().splitlines()]
optimiser = torch.optim.AdamW([weight for weight in model.parameters() if weight.requires_grad], 2e-4, fused=True)
schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, arguments.epochs * len(chats))

for epoch in range(arguments.epochs):
    total = 0.0
    for chat in random.sample(chats, len(chats)):
        prompt = tokenizer.apply_chat_template(chat[:-1], add_generation_prompt=True, return_dict=True)["input_ids"]
        answer = tokenizer(chat[-1]["content"] + tokenizer.eos_token)["input_ids"]
        logits = model(torch.tensor([prompt + answer[:-1]]), logits_to_keep=len(answer)).logits[0]
        loss = torch.nn.functional.cross_entropy(logits, torch.tensor(answer))  # only the answer is learned
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        total += loss.item()
    print(f"epoch {epoch + 1}: loss {total / len(chats):.3f}", flush=True)

model.save_pretrained(arguments.out)
tokenizer.save_pretrained(arguments.out)
