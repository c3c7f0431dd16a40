include $(BR2_EXTERNAL_VITRINE_PATH)/package/vitrine/vitrine.mk
